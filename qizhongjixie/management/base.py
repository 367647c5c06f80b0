"""What all of the product's commands share."""

from typing import Any

from django.core.management.base import BaseCommand, CommandError
from django.db import OperationalError

from qizhongjixie import __version__
from qizhongjixie.database import prepare_database
from qizhongjixie.jobs.progress import Progress
from qizhongjixie.management.json_pieces import json_pieces
from qizhongjixie.messages import Message, Refusal
from qizhongjixie.translations import say


class SiteCommand(BaseCommand):
    """Prepares the database, and turns a refusal into one message and a non-zero exit."""

    # Django's checks import every page, which a command has no use for.
    requires_system_checks: list[str] = []

    def execute(self, *args: Any, **options: Any) -> Any:
        try:
            self.prepare()
            return super().execute(*args, **options)
        except Refusal as refusal:
            raise CommandError(say(refusal.message)) from None
        except OperationalError as error:
            raise CommandError(say(Message("The database could not be used: %(cause)s", cause=error))) from None
        except OSError as error:
            raise CommandError(f"{error.filename}: {error.strerror}" if error.filename else error) from None

    def get_version(self) -> str:
        return __version__

    def prepare(self) -> None:
        prepare_database()

    def tell(self, message: Message) -> None:
        """Write to standard error, leaving standard output to the result."""
        self.stderr.write(say(message), style_func=str)

    def progress(self) -> Progress:
        return Progress(on_stage=self.tell)

    def write_json(self, result: Any) -> None:
        """A value of `result` that is an iterator is written as a list, and is never held whole."""
        for piece in json_pieces(result):
            self.stdout.write(piece, ending="")
        self.stdout.write("")
