from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from qizhongjixie.backup.writing import back_up
from qizhongjixie.management.base import SiteCommand
from qizhongjixie.messages import Message


class Command(SiteCommand):
    help = gettext_lazy(
        "Save all records and files, as they are at one moment, into a zip file. The site may be running."
    )

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE.zip", help=_("where to write the backup"))

    def prepare(self) -> None:
        """Does not migrate, as that could break an older version that is still running."""

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        saved = back_up(file)
        self.tell(
            Message(
                "Saved %(rows)s rows and %(files)s files in %(file)s.",
                rows=saved.rows,
                files=len(saved.files),
                file=file,
            )
        )
        if not saved.rows:
            self.tell(Message("This site is empty. If yours is not, check QZJX_DATA_DIR and DATABASE_URL."))
        if saved.lost_files:
            self.tell(
                Message("These files are gone from the site, and so are not in it: %(names)s", names=saved.lost_files)
            )
