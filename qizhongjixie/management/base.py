"""What all of the product's commands share."""

import sys
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.db import OperationalError

from qizhongjixie import __version__
from qizhongjixie.database.preparing import prepare_database
from qizhongjixie.jobs.progress import Progress
from qizhongjixie.management.help import DJANGO_OPTIONS, HelpFormatter, translate_argparse
from qizhongjixie.management.json_pieces import json_pieces
from qizhongjixie.messages import Message, Refusal
from qizhongjixie.translations import say


class SiteCommand(BaseCommand):
    """Prepares the database, and turns a refusal into one message and a non-zero exit."""

    # Django's checks import every page, which a command has no use for.
    requires_system_checks: list[str] = []
    # A lazy translation.
    help: Any

    def create_parser(self, prog_name: str, subcommand: str, **kwargs: Any) -> CommandParser:
        translate_argparse()
        return super().create_parser(prog_name, subcommand, formatter_class=HelpFormatter, **kwargs)

    def add_base_argument(self, parser: CommandParser, *flags: Any, **kwargs: Any) -> None:
        super().add_base_argument(parser, *flags, **kwargs | {"help": DJANGO_OPTIONS[flags[-1]]})

    def execute(self, *args: Any, **options: Any) -> Any:
        try:
            self.prepare()
            return super().execute(*args, **options)
        except Refusal as refusal:
            reason = say(refusal.message)
        except OperationalError as error:
            reason = say(Message("The database could not be used: %(cause)s", cause=error))
        except OSError as error:
            reason = f"{error.filename}: {error.strerror}" if error.filename else str(error)
        if options["traceback"] or not getattr(self, "_called_from_command_line", False):
            raise CommandError(reason)
        # Django would print this line in English.
        self.stderr.write(say(Message("CommandError: %(reason)s", reason=reason)))
        sys.exit(1)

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
