from argparse import ArgumentParser
from importlib.metadata import version
from typing import Any

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from mining.associations.models import AssociationRun
from qizhongjixie.management.base import SiteCommand
from qizhongjixie.messages import Message, Refusal
from qizhongjixie.translations import say


class Command(SiteCommand):
    help = gettext_lazy("Mine a stored association run again with mlxtend, and report whether the two agree.")

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("run", nargs="?", type=int, help=_("the run's number (default: the latest)"))

    def handle(self, *args: Any, run: int | None, **options: Any) -> None:
        stored = _find(run)
        from mining.associations.verification import verify

        result = verify(stored)
        lines = [
            Message("Run %(number)s, checked with mlxtend %(version)s", number=stored.pk, version=version("mlxtend")),
            Message(
                "Frequent itemsets: %(ours)s stored, %(theirs)s by mlxtend",
                ours=stored.itemsets,
                theirs=result.itemsets,
            ),
            Message("Rules: %(ours)s stored, %(theirs)s by mlxtend", ours=stored.rules.count(), theirs=result.rules),
            *(Message("Not stored: %(rule)s", rule=_name(*rule)) for rule in result.missing),
            *(Message("Not found by mlxtend: %(rule)s", rule=_name(*rule)) for rule in result.surplus),
            *(Message("Figures differ: %(rule)s", rule=_name(*rule)) for rule in result.different),
        ]
        self.stdout.write("\n".join(map(say, lines)))
        if not result.agrees:
            raise Refusal(Message("The stored run and mlxtend disagree."))
        self.stdout.write(say(Message("They agree on every rule, count, support, confidence and lift.")))


def _find(number: int | None) -> AssociationRun:
    run = AssociationRun.latest() if number is None else AssociationRun.objects.filter(pk=number).first()
    if run:
        return run
    if number is None:
        raise Refusal(Message("No association rules have been mined yet."))
    raise Refusal(Message("There is no association run %(number)s.", number=number))


def _name(left: frozenset[str], right: str) -> str:
    return f"{' + '.join(sorted(left))} -> {right}"
