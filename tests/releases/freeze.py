"""Keep what the present version stores and promises, as VERSION.zip: python -m tests.releases.freeze

data/           an embedded site's folder, with one of everything
backup.zip      its backup
promises.json   its interfaces, a digest of each migration, and what that site answered to some requests
"""

import json
import os
import sys
import tempfile
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import django

from qizhongjixie import __version__
from tests.sites import Site


def freeze(target, folder):
    os.environ.update(DJANGO_SETTINGS_MODULE="qizhongjixie.settings", QZJX_DATA_DIR=str(folder), QZJX_LANGUAGE="en")
    os.environ.update(DATABASE_URL="", REDIS_URL="", QZJX_DEMO="", QZJX_TIME_ZONE="UTC")
    django.setup()
    from tests.releases.filling import fill_the_site
    from tests.releases.interfaces import interfaces, migrations
    from tests.releases.observing import observe

    requests, site = fill_the_site(), Site(folder)
    site.succeed("backup", folder / "backup.zip")
    with ZipFile(folder / "release.zip", "w", ZIP_DEFLATED) as release:
        release.write(folder / "backup.zip", "backup.zip")
        for path in (folder / "qizhongjixie.sqlite3", *folder.glob("files/*/*")):
            release.write(path, Path("data", path.relative_to(folder)))
        promises = {"interfaces": interfaces(), "migrations": migrations(), "requests": requests}
        release.writestr("promises.json", json.dumps(promises | {"answers": observe(site, requests)}))
    target.write_bytes((folder / "release.zip").read_bytes())


if __name__ == "__main__":
    target = Path(__file__).with_name(f"{__version__}.zip")
    if target.exists():
        sys.exit(f"{target.name} exists, and a released version is never frozen again. Raise the version first.")
    with tempfile.TemporaryDirectory() as scratch:
        freeze(target, Path(scratch))
