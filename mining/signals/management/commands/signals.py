from argparse import ArgumentParser
from typing import Any

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from mining.signals.coverage import searched_summary
from mining.signals.listing import signals_for
from mining.signals.models import LastSearch
from mining.signals.service import refresh_signals
from qizhongjixie.management.base import SiteCommand


class Command(SiteCommand):
    help = gettext_lazy(
        "Print the defect rates that are high, low, rising or falling beyond chance, the gravest first."
    )

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--json", action="store_true", help=_("print JSON, with each signal's trend"))

    def handle(self, *args: Any, **options: Any) -> None:
        refresh_signals(self.progress())
        signals, summary = signals_for(None), searched_summary(None)
        if options["json"]:
            from mining.signals.serializers import SignalSerializer

            # Without ids, as in every command's JSON.
            rows = [
                {key: value for key, value in SignalSerializer(each).data.items() if key != "id"} for each in signals
            ]
            self.write_json({"signals": rows, "coverage": LastSearch.now().coverage._asdict(), "notes": summary.notes})
        else:
            lines = [f"{signal.sentence} {signal.caution}".strip() for signal in signals] or [summary.if_none]
            self.stdout.write("\n".join([*lines, "", *summary.notes]))
