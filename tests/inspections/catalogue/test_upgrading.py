"""A site of release 1.0.0 with answers in its review queue, opened by this one."""

import json
import sqlite3
from contextlib import closing
from zipfile import ZipFile

import pytest

from inspections.catalogue.typed import Typed
from inspections.keys import key_of
from tests.sites import Site
from tests.support import ROOT

CLEARED = ("接地电阻3Ω", "接地电阻/3Ω", "接地电阻300Ω")
CATCH_UP = (
    "from inspections.catalogue.tasks import catch_up; from tests.support import run_jobs; catch_up(); run_jobs()"
)


def store_as_released(path):
    """Each row is the text, its wording as that release keyed it, and how it was read."""
    earthing = key_of("接 地 电 阻 ω", "", "", "0")
    rows = [(text, earthing, "", "", False, False) for text in CLEARED]
    rows.append(("黄油枪丢失", key_of("黄 油 枪 丢 失", "", "", "0"), "components", "gearbox", True, False))
    rows.append(("起升制动器欠可靠", 1, "safety_devices", "hoist_brake", False, False))
    rows.append(("起升制动器失效（灯泡已更换）", 2, "safety_devices", "hoist_brake", True, True))
    with closing(sqlite3.connect(path)) as database, database:
        for pk, (text, *rest) in enumerate(rows, 100):
            key = Typed(text, "", "", "", stated=False).key
            database.execute("INSERT INTO catalogue_phrase VALUES (?,?,?,'','','',0,?,?,?,?,?)", (pk, key, text, *rest))
        database.execute(
            "INSERT INTO catalogue_settlement (wording, example_id, attribute, item, is_defect, created_at) "
            "SELECT wording, id, attribute, item, is_defect, '2026-01-01' FROM catalogue_phrase WHERE id IN (100, 103)"
        )


def store_an_edited_item(path):
    changes = {"synonyms": ["控制柜", "接触器", "inverter", "大铁皮"]}
    with closing(sqlite3.connect(path)) as database, database:
        database.execute(
            "INSERT INTO catalogue_itemedit (key, changes) VALUES ('control_panel', ?)", [json.dumps(changes)]
        )
        for pk, text in enumerate(["接触器粘连", "Inverter faulty", "大铁皮损坏"], 100):
            row = (pk, Typed(text, "", "", "", stated=False).key, text, pk)
            database.execute(
                "INSERT INTO catalogue_phrase VALUES (?,?,?,'','','',0,?,'electrical','control_panel',1,0)", row
            )


def upgraded_site(folder, store):
    with ZipFile(ROOT / "tests/releases/1.0.0.zip") as release:
        release.extractall(folder)
    store(folder / "data/qizhongjixie.sqlite3")
    site = Site(folder / "data")
    site.succeed(
        "shell", "-v0", "-c", f"from qizhongjixie.database.preparing import prepare_database as p; p(); {CATCH_UP}"
    )
    return site


@pytest.mark.slow
def test_a_site_that_edited_an_item_gets_the_items_parted_from_it_and_keeps_its_own_words(tmp_path):
    site = upgraded_site(tmp_path, store_an_edited_item)
    stored = site.query("SELECT item FROM catalogue_phrase WHERE id >= 100 ORDER BY id")
    assert [item for (item,) in stored] == ["contactors", "inverters", "control_panel"]


@pytest.mark.slow
def test_stored_answers_keep_their_phrases_and_the_rest_is_read_again(tmp_path):
    site = upgraded_site(tmp_path, store_as_released)
    stored = site.query(
        "SELECT text, item, is_defect, rectified, doubt FROM catalogue_phrase WHERE id >= 100 ORDER BY id"
    )
    assert list(map(tuple, stored)) == [
        ("接地电阻3Ω", "", 0, 0, ""),
        ("接地电阻/3Ω", "", 0, 0, ""),
        ("接地电阻300Ω", "earthing", 1, 0, "measurement"),
        ("黄油枪丢失", "gearbox", 1, 0, ""),
        ("起升制动器欠可靠", "hoist_brake", 1, 0, "unknown_words"),
        ("起升制动器失效（灯泡已更换）", "hoist_brake", 1, 0, "other_part"),
    ]
