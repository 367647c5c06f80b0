"""The `qizhongjixie` command."""

import os
import sys

from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "qizhongjixie.settings")
    if "--demo" in sys.argv[2:]:
        # The data folder is chosen with the settings, before any command reads its options.
        os.environ["QZJX_DEMO"] = "1"
    try:
        execute_from_command_line(["qizhongjixie", *sys.argv[1:]])
    except ImproperlyConfigured as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        sys.exit(130)
