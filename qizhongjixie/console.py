"""The `qizhongjixie` command."""

import atexit
import gc
import os
import sys

from qizhongjixie import __version__
from qizhongjixie.management import reading_ahead
from qizhongjixie.management.output import accept_any_text


def main() -> None:
    accept_any_text()
    if sys.argv[1:] in ([], ["-h"], ["--help"]):
        from qizhongjixie.management.overview import overview

        print(overview())
        return
    if sys.argv[1:] in (["--version"], ["version"]):
        print(__version__)
        return
    # Imports make millions of objects and hardly any reference cycles, so frequent garbage collection is wasted.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    if sys.argv[1] == "analyze":
        # This command is short-lived, and just loading the site would trigger several collections.
        gc.set_threshold(1_000_000)
        reading_ahead.start(sys.argv[2:])

    from django.core.exceptions import ImproperlyConfigured

    from qizhongjixie.management.utility import Utility

    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "qizhongjixie.settings")
    if "--demo" in sys.argv[2:]:
        # The data folder is chosen with the settings, before any command reads its options.
        following = sys.argv[sys.argv.index("--demo") + 1 :][:1]
        os.environ["QZJX_DEMO"] = following[0] if following in (["en"], ["zh"]) else "1"
    try:
        Utility(["qizhongjixie", *sys.argv[1:]]).execute()
    except ImproperlyConfigured as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        sys.exit(130)
