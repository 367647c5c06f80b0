"""A library that only comes with another may go when that one changes, so pyproject.toml names each that we import."""

import re
import sys
import tomllib
from importlib.metadata import packages_distributions

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tests.support import ROOT

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
PACKAGES = ("qizhongjixie", "inspections", "mining")
OURS = {*PACKAGES, "tests", "benchmarks", "scripts", *(path.stem for path in (ROOT / "scripts").glob("*.py"))}
# MySQLdb's distribution cannot be looked up where it is not installed.
DISTRIBUTIONS = packages_distributions() | {"MySQLdb": ["mysqlclient"]}
NAMED_ONLY_IN_SETTINGS = {"whitenoise"}
IMPORT = re.compile(r"^ *(?:from (\w+)[\w.]* import |import (\w+)[\w.]*(?: as \w+)?(?:  #.*)?$)", re.MULTILINE)


def declared(*extras):
    lines = [*PROJECT["dependencies"], *(line for extra in extras for line in PROJECT["optional-dependencies"][extra])]
    return {canonicalize_name(Requirement(line).name) for line in lines}


def imported(*folders):
    """The distributions that these folders import."""
    texts = (path.read_text(encoding="utf-8") for folder in folders for path in (ROOT / folder).rglob("*.py"))
    modules = {"".join(names) for text in texts for names in IMPORT.findall(text)} - OURS - sys.stdlib_module_names
    return {canonicalize_name(DISTRIBUTIONS.get(module, [module])[0]) for module in modules}


def test_the_product_declares_exactly_the_libraries_that_it_uses():
    assert imported(*PACKAGES) | NAMED_ONLY_IN_SETTINGS == declared()


def test_the_tests_declare_the_libraries_that_they_import():
    assert imported("tests", "scripts") - declared("test", "mysql") == set()
