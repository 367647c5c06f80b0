"""The `qizhongjixie` command."""

import atexit
import gc
import os
import sys

from qizhongjixie import __version__, reading_ahead
from qizhongjixie.output import accept_any_text

USAGE = """\
usage: qizhongjixie COMMAND [OPTIONS]
       qizhongjixie --version

Inspections and brakes
  serve        serve the site; add --demo for a simulated fleet
  analyze      import inspection files, mine rules and train a tree
  signals      print the defect rates that stand out, by item, group and period
  forecast     list the cranes to inspect next
  reliability  print downtime, breakdown risks, precursors and wear
  report       write the analysis of a period as PDF or docx
  diagnose     diagnose a mine hoist's brake log
  verify_run   check a stored run's rules against mlxtend

Running a site
  worker       run workers beside MySQL and Redis
  backup       save all records and files into one archive
  restore      load an archive into an empty site
  reset_admin  get back in as an administrator
  issue_token  print a new API token for a user
  tidy         delete files, jobs and sessions that nothing needs

`qizhongjixie COMMAND --help` gives a command's options; `qizhongjixie help` lists Django's commands too."""


def main() -> None:
    accept_any_text()
    if sys.argv[1:] in ([], ["-h"], ["--help"]):
        print(USAGE)
        return
    if sys.argv[1:] in (["--version"], ["version"]):
        print(__version__)
        return
    # Imports and bulk rows make millions of objects and hardly a cycle, so looking for cycles often is wasted time.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    if sys.argv[1] == "analyze":
        # It soon ends, and loading the site alone would set off several searches.
        gc.set_threshold(1_000_000)
        reading_ahead.start(sys.argv[2:])

    from django.core.exceptions import ImproperlyConfigured
    from django.core.management import execute_from_command_line

    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "qizhongjixie.settings")
    if "--demo" in sys.argv[2:]:
        # The data folder is chosen with the settings, before any command reads its options.
        following = sys.argv[sys.argv.index("--demo") + 1 :][:1]
        os.environ["QZJX_DEMO"] = following[0] if following in (["en"], ["zh"]) else "1"
    try:
        execute_from_command_line(["qizhongjixie", *sys.argv[1:]])
    except ImproperlyConfigured as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        sys.exit(130)
