from argparse import ArgumentParser
from typing import Any

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from qizhongjixie.management.base import SiteCommand
from qizhongjixie.messages import Message


class Command(SiteCommand):
    help = gettext_lazy(
        "Reproduce the two source papers, and print their figures beside ours. The site's records are not used."
    )

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--json", action="store_true", help=_("print both papers' figures and ours as JSON"))

    def prepare(self) -> None:
        """The site's database is never opened."""

    def handle(self, *args: Any, **options: Any) -> None:
        from mining.papers import hoist, scratch_site

        self.tell(Message("Reproducing the papers. The first time takes about half a minute."))
        sections = [*hoist.sections(), *scratch_site.crane_sections()]
        if options["json"]:
            self.write_json({section.key: section.to_json() for section in sections})
        else:
            self.stdout.write("\n\n".join("\n".join(section.lines()) for section in sections))
