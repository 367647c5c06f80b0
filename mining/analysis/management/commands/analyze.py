from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.files.base import ContentFile
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from inspections.reader.answers import SheetAnswers
from inspections.tabular.limits import read_input
from mining.engine.thresholds import checked_confidence, checked_support
from mining.preprocessing.options import Level
from qizhongjixie.management.base import SiteCommand
from qizhongjixie.messages import Message, Refusal
from qizhongjixie.translations import say


class Command(SiteCommand):
    help = gettext_lazy(
        "Import inspection files, preprocess and mine them, train a tree, and store it all as the pages would."
    )

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("files", nargs="+", type=Path, metavar="FILE", help=_("the files to import"))
        parser.add_argument("--json", action="store_true", help=_("print the result as JSON"))
        parser.add_argument(
            "--min-support", type=float, default=0.05, help=_("the least support, as a share (default: 0.05)")
        )
        parser.add_argument(
            "--min-confidence", type=float, default=0.6, help=_("the least confidence, as a share (default: 0.6)")
        )
        parser.add_argument(
            "--level",
            choices=Level.values,
            default=Level.ATTRIBUTE.value,
            help=_("mine the ten attributes (the default), or single items"),
        )
        parser.add_argument("--reinspections", action="store_true", help=_("count re-inspections too"))
        parser.add_argument("--boolean-table", type=Path, metavar="OUT.csv", help=_("write the ten 0/1 columns there"))
        SheetAnswers.add_arguments(parser, say)

    def handle(self, *args: Any, files: list[Path], boolean_table: Path | None, **options: Any) -> None:
        thresholds = {
            "min_support": checked_support(options["min_support"]),
            "min_confidence": checked_confidence(options["min_confidence"]),
        }
        answers = SheetAnswers.from_options(options)
        contents = [ContentFile(read_input(path), name=path.name) for path in files]
        if boolean_table:
            _check_output(boolean_table, files)

        from mining.analysis.of_files import analyse

        analysis = analyse(contents, answers, options["level"], options["reinspections"], self.progress(), **thresholds)
        for note in analysis.notes():
            self.tell(note)
        if boolean_table:
            analysis.write_boolean_table(boolean_table)
        if options["json"]:
            self.write_json(analysis.to_json())
        else:
            self.stdout.write("\n".join(analysis.lines()))


def _check_output(path: Path, inputs: list[Path]) -> None:
    if path.exists() and any(path.samefile(source) for source in inputs):
        raise Refusal(Message("%(file)s is one of the files to read, and would be overwritten.", file=path.name))
    if path.is_dir() or not path.parent.is_dir():
        raise Refusal(Message("%(file)s cannot be written: name a file in a folder that exists.", file=str(path)))
