"""Django's dispatcher of commands, with its own few lines in the site's language."""

import sys
import textwrap
from difflib import get_close_matches

from django.conf import settings
from django.core.management import BaseCommand, ManagementUtility, get_commands

from qizhongjixie.management.overview import COMMANDS, overview
from qizhongjixie.messages import Message
from qizhongjixie.translations import say


class Utility(ManagementUtility):
    def main_help_text(self, commands_only: bool = False) -> str:
        if commands_only:
            return super().main_help_text(commands_only)
        others = ", ".join(sorted(set(_command_names()).difference(*COMMANDS.values())))
        return "\n".join([overview(), "", say(Message("Other commands")), textwrap.indent(textwrap.fill(others), "  ")])

    def fetch_command(self, subcommand: str) -> BaseCommand:
        if subcommand not in _command_names():
            lines = [Message("There is no command “%(name)s”. `qizhongjixie --help` lists them.", name=subcommand)]
            for name in get_close_matches(subcommand, _command_names(), n=1):
                lines.append(Message("Did you mean `qizhongjixie %(name)s`?", name=name))
            sys.exit("\n".join(map(say, lines)))
        return super().fetch_command(subcommand)


def _command_names() -> list[str]:
    # If a setting is wrong, this raises its error. Django alone would leave our commands out.
    settings.INSTALLED_APPS  # noqa: B018
    return list(get_commands())
