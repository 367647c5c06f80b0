import ast
import csv
import inspect
import io
import json
import re
from pathlib import Path
from zipfile import ZipFile

import lxml.html
import pytest

from qizhongjixie.accounts import audit
from qizhongjixie.accounts.models import AuditEvent
from qizhongjixie.accounts.trail import Topic, subjects
from qizhongjixie.messages import Message
from tests.conftest import client_of
from tests.every_change import site_with_every_change
from tests.populated import body_of
from tests.sites import Site
from tests.support import ROOT

pytestmark = pytest.mark.django_db

ENGLISH = [
    "Role: Inspector → Safety manager",
    "May sign in: Yes → No",
    "New records: 180",
    "State: Imported → Withdrawn",
    "Cab: No defect → Defect",
    "Severity: Moderate → Minor",
    "Clauses: — → TSG Q7015-2016 B1, B2",
    "Minimum support (%): 5 → 7.3",
    "Uploads: ledger.xlsx",
    "Attributes to leave out: Safety devices",
    "Look at: 2022-01-01 – 2023-12-31",
    "Shoe clearance (mm): ≤ 2 → ≥ 0.5, ≤ 1.8",
]
# A key, or a Python value. Users' names have underscores too.
RAW = re.compile(r"(?<!other)_[a-z]|[\[{]|own:|True|False|None")
CHINESE = ["角色: 检验员 → 安全管理员", "新增记录: 180", "司机室: 无缺陷 → 有缺陷", "闭环日期: 2024-01-02"]
SUMMARIES = [
    "修改了规则 轨道 → 吊钩 的标记",
    "修改了检验项目 甲乙丙",
    "删除了检验项目 丁戊己",
    "删除了专项排查“任何缺陷 · 使用单位：owner 0”",
]
# All that people typed in Latin letters on the site with every change, and what Chinese too writes in them.
TYPED = """
API Ann Auxiliary Fine Gadget Gizmo Li Main Mistyped North Other_Inspector Probe TSG Tower Window admin cracked crane
csv inspections inspector is issuer it ledger li log main mended mislaid mm ok other_inspector owner qqq reply script
seen shaft so thingummy widgetry worn wu xlsx zone zzz
"""


def places_that_record():
    sources = [path for package in ("qizhongjixie", "inspections", "mining") for path in (ROOT / package).rglob("*.py")]
    return {
        (path, node.lineno)
        for path in sources
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute)
        if ast.unparse(node.func) == "audit.record"
    }


def without_labels(events):
    def is_labelled(details, key):
        try:
            return bool(details[key].label)
        except KeyError:
            return False

    details = {name: subject.details() for name, subject in subjects().items()}
    return {event.action for event in events if event.subject not in details} or {
        (event.action, key)
        for event in events
        for key in {**(event.before or {}), **(event.after or {})}
        if not is_labelled(details[event.subject], key)
    }


def trail(client, language, query=""):
    """Every row of the page and of those after it."""
    page = lxml.html.fromstring(client.get(f"/accounts/audit/{query}", headers={"Accept-Language": language}).text)
    following = page.xpath("//a[@rel='next']/@href")
    return page.xpath("//tbody/tr") + (trail(client, language, following[0]) if following else [])


def changes(rows):
    return {line.text_content() for row in rows for line in row.xpath("td[4]/div")}


def summaries(client, language):
    return {row.xpath("td[3]")[0].text for row in trail(client, language)}


def test_every_place_that_records_a_change_reads_well_in_both_languages(monkeypatch):
    reached, record = set(), audit.record

    def noting_the_caller(*args, **options):
        caller = inspect.currentframe().f_back
        reached.add((Path(caller.f_code.co_filename), caller.f_lineno))
        record(*args, **options)

    monkeypatch.setattr(audit, "record", noting_the_caller)
    client = client_of(site_with_every_change().manager)

    assert places_that_record() - reached == set(), "make these changes in tests/every_change.py"
    assert without_labels(AuditEvent.objects.all()) == set(), "give these words in the app's audited.py"
    english, chinese = (changes(trail(client, language)) for language in ("en", "zh-hans"))
    assert set(ENGLISH) - english == set()
    assert set(CHINESE) - chinese == set()
    assert [line for line in english | chinese if RAW.search(line)] == []
    assert {line for line in chinese if line.partition(":")[0].isascii()} == {"Probe: — → ≤ 9"}
    assert sum(len(trail(client, "en", f"?topic={topic}")) for topic in Topic) == AuditEvent.objects.count()

    download = client.get("/accounts/audit/?format=csv", headers={"Accept-Language": "zh-hans"})
    rows = list(csv.reader(io.StringIO(body_of(download).decode("utf-8-sig"))))
    assert {row[3] for row in rows[1:]} == summaries(client, "zh-hans") >= set(SUMMARIES)
    words = {word for row in rows for word in re.findall("[A-Za-z_]{2,}", f"{row[3]} {row[5]}")}
    assert " ".join(words - set(TYPED.split())) == "", "word these with `in_summary`, or add them to TYPED"


@pytest.mark.parametrize(
    ("action", "template", "field", "english", "chinese"),
    [
        ("rule.mark", "Changed the mark on the rule %(rule)s", "rule", "Cab + qqq → Hook", "司机室 + qqq → 吊钩"),
        ("defect.close", "Closed the defect “%(defect)s” of %(where)s", "defect", "Cab", "司机室"),
        ("limit.site", "Set the site's limit of %(name)s", "name", "Rope diameter (a (b))", "钢丝绳直径 (a (b))"),
        ("limit.site", "Set the site's limit of %(name)s", "name", "Rope diameters", "Rope diameters"),
    ],
)
def test_a_name_stored_in_its_authors_language_is_read_in_the_readers(
    as_manager, action, template, field, english, chinese
):
    for name in (english, chinese):
        audit.record(None, action, Message(template, where="C1", **{field: name}))
    for language, name in (("en", english), ("zh-hans", chinese)):
        [summary] = summaries(as_manager, language)
        assert name in summary


def test_a_key_without_a_label_is_found_out_and_still_shown(as_manager):
    audit.record(None, "upload.import", Message("Imported %(file)s", file="a.csv"), after={"odd": 3})
    assert without_labels(AuditEvent.objects.all()) == {("upload.import", "odd")}
    assert changes(trail(as_manager, "en")) == {"Odd: 3"}


def test_what_the_first_release_stored_in_english_is_read_in_chinese(as_manager, tmp_path):
    with ZipFile(ROOT / "tests/releases/1.0.0.zip") as release:
        release.extract("data/qizhongjixie.sqlite3", tmp_path)
    stored = Site(tmp_path / "data").query(f"SELECT action, summary, before FROM {AuditEvent._meta.db_table}")
    for action, summary, before in stored:
        AuditEvent.objects.create(action=action, summary=json.loads(summary), before=before and json.loads(before))
    said = summaries(as_manager, "zh-hans")
    assert {"修改了规则 轨道 → 吊钩 的标记", "删除了检验项目 丁戊己"} <= said
    assert [summary for summary in said if summary.isascii()] == []
