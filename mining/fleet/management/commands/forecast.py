from argparse import ArgumentParser
from collections.abc import Iterable
from itertools import chain, islice
from typing import Any

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from inspections.catalogue.store import current_catalogue
from inspections.items import in_language
from inspections.language.attributes import ATTRIBUTE_NAMES
from mining.forecast.wording import notes, period_sentence, scores
from qizhongjixie.management.base import SiteCommand
from qizhongjixie.messages import Message
from qizhongjixie.pages.numbers import percent
from qizhongjixie.translations import say


class Command(SiteCommand):
    help = gettext_lazy("Print each crane's chance of a defect at its next inspection, and the back-test.")

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--json", action="store_true", help=_("print JSON, with the reasons"))

    def handle(self, *args: Any, **options: Any) -> None:
        from mining.fleet.inspect_next.printing import forecast_report

        with forecast_report(self.progress()) as (backtest, cranes):
            if not (first := list(islice(cranes, 1))):
                self.tell(Message("No inspection names a crane in service, so there is nothing to forecast."))
            if options["json"]:
                self.write_json({"backtest": backtest, "equipment": chain(first, cranes)})
            elif first:
                self._print(backtest, chain(first, cranes))

    def _print(self, backtest: dict[str, Any], cranes: Iterable[dict[str, Any]]) -> None:
        lines = [say(note) for note in notes(backtest)]
        if backtest["enough_history"] and not backtest["is_withheld"]:
            lines.append(say(period_sentence(backtest)))
            lines += [
                f"  AUC {row['auc']:.3f}  Brier {row['brier']:.3f}  {say(row['name'])}" for row in scores(backtest)
            ]
        self.stdout.write("\n".join(lines) + "\n\n")
        names = {key: in_language(item) for key, item in current_catalogue().items.items()}
        names |= {key: say(name) for key, name in ATTRIBUTE_NAMES.items()}
        for crane in cranes:
            checks = "; ".join(names.get(key, key) for key in crane["check_first"])
            self.stdout.write(f"{percent(crane['risk']):>5}  {crane['equipment_code']}  {checks}")
