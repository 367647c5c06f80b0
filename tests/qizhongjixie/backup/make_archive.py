"""Write the sample archive of the present format: python -m tests.qizhongjixie.backup.make_archive

Once a version is released its archive stays as it is, because every later version must restore it.
"""

import os
import shutil
import tempfile
from pathlib import Path

import django

from qizhongjixie.backup.archive import VERSION

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(
            DJANGO_SETTINGS_MODULE="qizhongjixie.settings", QZJX_DATA_DIR=folder, DATABASE_URL="", REDIS_URL=""
        )
        django.setup()
        from qizhongjixie.backup.writing import back_up
        from tests.qizhongjixie.backup.contents import add_a_fleet

        add_a_fleet()
        back_up(Path(folder, "site.zip"))
        shutil.copyfile(Path(folder, "site.zip"), Path(__file__).with_name(f"version_{VERSION}.zip"))
