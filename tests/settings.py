"""The site's settings, on a throw-away data folder."""

import atexit
import os
import shutil
import tempfile

os.environ["QZJX_DATA_DIR"] = tempfile.mkdtemp(prefix="qizhongjixie-test-")
os.environ["QZJX_LANGUAGE"] = "en"
os.environ.pop("QZJX_DEMO", None)
atexit.register(shutil.rmtree, os.environ["QZJX_DATA_DIR"], ignore_errors=True)

# Tests empty their database, so they never take the one that a real site may have named.
os.environ["DATABASE_URL"] = os.environ.get("QZJX_TEST_MYSQL_URL", "") if os.environ.get("QZJX_TEST_ON_MYSQL") else ""
os.environ["REDIS_URL"] = ""

from qizhongjixie.settings import *  # noqa: E402, F403
from qizhongjixie.settings import DATA_DIR, DATABASE_URL, DATABASES  # noqa: E402

if DATABASE_URL:
    DATABASES["default"]["TEST"]["NAME"] = f"test_qizhongjixie_{os.getpid()}"
else:
    DATABASES["default"]["TEST"] = {"NAME": DATA_DIR / "test.sqlite3"}
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
# A heartbeat has a connection of its own, which would wait for the test's transaction.
JOB_HEARTBEAT_SECONDS = 3600
