from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from inspections.groups.names import group_code
from mining.documents.formats import CONTENT_TYPES
from mining.documents.forms import ReportForm
from mining.documents.service import make_report
from mining.fleet.refresh.freshness import current_fleet
from qizhongjixie.files.atomic import replacing
from qizhongjixie.management.base import SiteCommand
from qizhongjixie.messages import Message, Refusal

LANGUAGES = {code[:2]: code for code, _name in settings.LANGUAGES}


class Command(SiteCommand):
    help = gettext_lazy("Write the analysis of a period and a group, as PDF or as docx.")

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, help=_("where to write it; the name ends in .pdf or .docx"))
        parser.add_argument("--period", help=_("such as 2026, 2026-Q3, 2026-09 or 12m; by default all dates"))
        parser.add_argument("--from", dest="date_from", metavar="DATE", help=_("the first day, in place of --period"))
        parser.add_argument("--to", dest="date_to", metavar="DATE", help=_("the last day"))
        parser.add_argument(
            "--group",
            action="append",
            default=[],
            metavar="GROUPING=VALUE",
            help=_("such as owner=Acme; may be repeated"),
        )
        parser.add_argument("--language", choices=LANGUAGES, help=_("by default the site's"))

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        from mining.analysis.updating import analyse_fleet
        from mining.fleet.refresh.full import refresh_fleet

        if (file_format := file.suffix[1:].lower()) not in CONTENT_TYPES:
            raise Refusal(Message("The report's name must end in .pdf or .docx."))
        group = dict(each.partition("=")[::2] for each in options["group"])
        if not all(group.values()) or len(group) < len(options["group"]):
            raise Refusal(Message("Give each grouping once, as in --group owner=Acme."))
        asked = {"group": group_code(group), "file": file_format, "language": LANGUAGES.get(options["language"])}
        refresh_fleet(self.progress())
        form = ReportForm(options | asked)
        if not form.is_valid():
            reasons = " ".join(str(error) for errors in form.errors.values() for error in errors)
            raise Refusal(Message("%(name)s", name=reasons))
        analyse_fleet(self.progress())
        report = make_report(current_fleet(), *form.choice)
        with replacing(file) as draft:
            draft.write(report.content)
        self.stdout.write(str(file))
