"""A command's help and its errors of usage, in the site's language."""

import argparse
import re
import textwrap
from typing import Any

from django.core.management.base import DjangoHelpFormatter
from django.utils.translation import gettext, gettext_noop
from django.utils.translation import gettext_lazy as _

# Django gives every command these options, with help in English only.
DJANGO_OPTIONS = {
    "--version": _("print the version"),
    "--verbosity": _("how much Django itself prints"),
    "--settings": _("another module of Django settings"),
    "--pythonpath": _("a folder to add to Python's path"),
    "--traceback": _("print where in the code an error arose"),
    "--no-color": _("never colour the output"),
    "--force-color": _("always colour the output"),
}
# What argparse may say to a user. Python has no Chinese for it, and this list brings it into our catalogue.
ARGPARSE_LINES = (
    gettext_noop("positional arguments"),
    gettext_noop("options"),
    gettext_noop("show this help message and exit"),
    gettext_noop("%(prog)s: error: %(message)s\n"),
    gettext_noop("argument %(argument_name)s: %(message)s"),
    gettext_noop("the following arguments are required: %s"),
    gettext_noop("unrecognized arguments: %s"),
    gettext_noop("ambiguous option: %(option)s could match %(matches)s"),
    gettext_noop("ignored explicit argument %r"),
    gettext_noop("expected one argument"),
    gettext_noop("invalid %(type)s value: %(value)r"),
    gettext_noop("invalid choice: %(value)r (choose from %(choices)s)"),
    gettext_noop("invalid choice: %(value)r, maybe you meant %(closest)r? (choose from %(choices)s)"),
)
_WIDE = re.compile("[\u3000-\u9fff\uff01-\uff60]")


def translate_argparse() -> None:
    """Replaces argparse's `_`, which follows the LANGUAGE variable and cannot be given our catalogue."""
    vars(argparse)["_"] = lambda text: text and gettext(text)


class HelpFormatter(DjangoHelpFormatter):
    """Takes lazy translations, and wraps Chinese, which has no spaces and takes two columns a character."""

    def add_usage(self, usage: Any, actions: Any, groups: Any, prefix: str | None = None) -> None:
        super().add_usage(usage, actions, groups, _padded(gettext("usage: ")) if prefix is None else prefix)

    def format_help(self) -> str:
        return super().format_help().replace("\0", "")

    def _split_lines(self, text: str, width: int) -> list[str]:
        return _Wrapper(width, break_on_hyphens=False).wrap(_padded(str(text)))

    def _fill_text(self, text: str, width: int, indent: str) -> str:
        return "\n".join(indent + line for line in self._split_lines(text, width - len(indent)))


class _Wrapper(textwrap.TextWrapper):
    # A line may break after a space, a Chinese character or Chinese punctuation, but never before that punctuation.
    wordsep_simple_re = re.compile("( +|[\u3400-\u9fff]\0(?:[，。；：、）]\0)*|(?<=[，；、]\0)(?=[!-~]))")


def _padded(text: str) -> str:
    """With a null after each wide character, so that its length is its width on a terminal."""
    return _WIDE.sub("\\g<0>\0", text)
