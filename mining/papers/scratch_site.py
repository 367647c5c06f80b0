"""Running the crane paper's steps on a site of their own, so that simulated records never go among real ones.

A process has one database for life, so that site needs another process.
"""

import os
import pickle
import subprocess
import sys
from tempfile import TemporaryDirectory

import django
from django.conf import settings
from django.utils.translation import get_language

from mining.papers.figures import Section


def crane_sections() -> list[Section]:
    with TemporaryDirectory(prefix="qizhongjixie-papers-") as folder:
        command = [sys.executable, "-m", __name__, folder, str(get_language())]
        # Python imports from the working folder, so that must be this code's and not the user's.
        done = subprocess.run(command, cwd=settings.PACKAGE_DIR.parent, stdout=subprocess.PIPE, check=True)
    return pickle.loads(done.stdout)


def _run_in(folder: str, language: str) -> list[Section]:
    os.environ.update(QZJX_DATA_DIR=folder, QZJX_LANGUAGE=language, QZJX_DEMO="", DATABASE_URL="", REDIS_URL="")
    os.environ["DJANGO_SETTINGS_MODULE"] = "qizhongjixie.settings"
    django.setup()

    from mining.papers import crane
    from qizhongjixie.database.preparing import prepare_database

    prepare_database()
    return crane.sections()


if __name__ == "__main__":
    pickle.dump(_run_in(*sys.argv[1:]), sys.stdout.buffer)
