import json

import pytest

from tests.qizhongjixie.backup import contents
from tests.sites import Site


def everything_in(site):
    return json.loads(contents.call(site, contents.print_everything))


@pytest.fixture(scope="package")
def original(tmp_path_factory):
    """A site that uses every model, with what it holds and its backup."""
    site = Site(tmp_path_factory.mktemp("original"))
    contents.call(site, contents.add_a_fleet)
    contents.call(site, contents.add_awkward_rows)
    site.holds, site.archive = everything_in(site), site.folder / "site.zip"
    site.succeed("backup", site.archive)
    return site
