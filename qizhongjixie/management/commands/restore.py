from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from qizhongjixie.backup.restoring import restore
from qizhongjixie.management.base import SiteCommand
from qizhongjixie.messages import Message


class Command(SiteCommand):
    help = gettext_lazy("Load a backup into an empty site, on SQLite or MySQL.")

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE.zip", help=_("the backup to load"))

    def prepare(self) -> None:
        """Does not migrate yet: the backup says which migrations to apply before loading its rows."""

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        loaded = restore(file)
        self.tell(Message("Restored %(rows)s rows and %(files)s files.", rows=loaded.rows, files=len(loaded.files)))
