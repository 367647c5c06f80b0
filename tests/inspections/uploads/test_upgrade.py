"""What 1.0.0 stored, taken through the migrations."""

import json
from zipfile import ZipFile

import numpy as np
import pytest

from inspections.uploads.storing.identity import of_kind
from tests.sites import Site
from tests.support import ROOT

CORRECTED_UPLOAD, WITHDRAWN_LIST, DRAFT, CORRECTION, LIST_UPLOAD = 1, 2, 4, 5, 7
TITLED = 6
NO_RESULTS = {
    "template": "No column of results or findings was found. If there is one, say what it holds "
    '(--column "HEADING=finding") or which row has the headings (--header-row).',
    "values": {},
}
OPEN_THE_DRAFTS = """
from django.test.utils import setup_test_environment
from qizhongjixie.accounts.models import User
from qizhongjixie.database.preparing import prepare_database
from tests.conftest import client_of
setup_test_environment()
prepare_database()
client = client_of(User.objects.get(username="inspector"))
print(ascii([client.get(f"/uploads/{pk}/").text for pk in (3, 4)]))
"""


def rewrite_preview(site, upload, change):
    [(stored,)] = site.query(f"SELECT preview FROM inspections_understanding WHERE upload_id = {upload}")
    change(preview := json.loads(stored))
    site.query(f"UPDATE inspections_understanding SET preview = {literal(preview)} WHERE upload_id = {upload}")


def literal(value):
    return "'" + json.dumps(value).replace("'", "''") + "'"


def holding(table, field):
    return table | {"columns": [*table["columns"][:3], table["columns"][3] | {"field": field}]}


@pytest.fixture(scope="module")
def upgraded(tmp_path_factory):
    """The released site, where one upload is now a list of findings and another has a list below its ledger."""
    folder = tmp_path_factory.mktemp("release")
    with ZipFile(ROOT / "tests" / "releases" / "1.0.0.zip") as release:
        release.extractall(folder)
    site = Site(folder / "data")
    rewrite_preview(site, LIST_UPLOAD, lambda it: it.update(tables=[holding(it["tables"][0], "finding")]))
    [(corrected_row,)] = site.query(
        "SELECT row FROM xcjy_data WHERE id = (SELECT replaces_id FROM xcjy_data WHERE upload_id = 5)"
    )

    def put_a_ledger_above(preview):
        [listed] = preview["tables"]
        preview["tables"] = [holding(listed, "cab"), listed | {"header_row": corrected_row}]

    rewrite_preview(site, CORRECTED_UPLOAD, put_a_ledger_above)
    site.query("UPDATE inspections_upload SET user_id = 5 WHERE id = 8")

    site.query("UPDATE xcjy_data SET kind = ''")
    site.query("UPDATE xcjy_data SET kind = '日管控' WHERE id = 1")
    site.query("UPDATE xcjy_data SET sheet = '故障记录', kind = '夜间' WHERE id = 2")
    site.query("UPDATE xcjy_data SET sheet = '定期检验', kind = '专项检查' WHERE id = 4")
    site.query("UPDATE xcjy_data SET sheet = '点检表', kind = '定期检验' WHERE id = 3")
    title = {"reason": {"template": "title", "values": {}}, "text": "起重机周排查记录"}
    title["place"] = {"file": "inspections.csv", "sheet": "", "row": 1, "column": ""}
    rewrite_preview(site, TITLED, lambda preview: preview.update(skipped=[title]))

    def log_breakdowns(preview):
        [table] = preview["tables"]
        column = table["columns"][0]
        table["columns"] += [column | {"heading": "故障现象", "field": "finding"}, column | {"heading": "停机时长(h)"}]

    rewrite_preview(site, WITHDRAWN_LIST, log_breakdowns)
    site.keys = site.query("SELECT identity, content FROM xcjy_data ORDER BY id")

    problem = {"place": {"file": "ledger.csv", "sheet": "", "row": 0, "column": ""}, "text": NO_RESULTS, "remedy": {}}
    rewrite_preview(site, DRAFT, lambda preview: preview.update(problems=[problem], problem_count=1))
    error = {
        "template": "%(text)s To settle it, correct the file or add one of: %(options)s",
        "values": {"text": NO_RESULTS, "options": ["--dates day-first"]},
    }
    site.query(f"UPDATE jobs_job SET status = 'failed', error = {literal(error)} WHERE id = 3")
    site.corrected_row, site.pages = corrected_row, site.succeed("shell", "-v0", "-c", OPEN_THE_DRAFTS)
    return site


@pytest.mark.slow
def test_remembered_answers_go_to_each_user_who_imported_that_layout(upgraded):
    rows = upgraded.query("SELECT user_id, answers FROM inspections_rememberedanswers ORDER BY user_id")
    assert [(user, json.loads(answers)) for user, answers in rows] == [
        (user, {"columns": {"Keeper": "owner"}}) for user in (1, 5)
    ]


@pytest.mark.slow
def test_the_passes_of_lists_and_of_their_hand_corrections_become_inferred(upgraded):
    for upload, row, is_inferred in upgraded.query(
        "SELECT upload_id, row, passes_inferred FROM xcjy_data WHERE id > 4"
    ):
        in_a_list = upload in {LIST_UPLOAD, WITHDRAWN_LIST, CORRECTION}
        in_a_list |= upload == CORRECTED_UPLOAD and row >= upgraded.corrected_row
        assert is_inferred == in_a_list, (upload, row)


def test_drafts_open_with_their_columns_and_questions_and_without_a_commands_options(upgraded):
    for shown in ("Show the sheet", "Equipment code", 'name="import"', "Before this file can be imported"):
        assert shown in upgraded.pages
    assert upgraded.pages.count("say what it holds or which row has the headings.") == 2
    assert "--" not in upgraded.pages


def test_kinds_follow_from_the_row_the_sheet_the_title_and_the_columns(upgraded):
    by_row, by_upload = (
        {1: "self-check", 2: "breakdown", 4: "self-check"},
        {TITLED: "self-check", WITHDRAWN_LIST: "breakdown"},
    )
    for pk, upload, kind in upgraded.query("SELECT id, upload_id, record_kind FROM xcjy_data"):
        assert kind == by_row.get(pk, by_upload.get(upload, "statutory")), pk


def test_identities_stay_and_contents_are_those_that_the_same_rows_now_get(upgraded):
    rows = upgraded.query("SELECT identity, content, record_kind FROM xcjy_data ORDER BY id")
    for (identity, content), (*keys, kind) in zip(upgraded.keys, rows, strict=True):
        assert keys == [identity, of_kind(np.array([content]), kind)[0]]


def test_the_records_are_counted_by_kind(upgraded):
    current = upgraded.query("SELECT record_kind, COUNT(*) FROM xcjy_data WHERE is_current GROUP BY record_kind")
    assert json.loads(upgraded.query("SELECT kinds FROM inspections_recordsstate")[0][0]) == dict(current)
    uploads = upgraded.query("SELECT kinds, new + same + changed FROM inspections_upload WHERE status != 'draft'")
    assert [sum(json.loads(kinds).values()) for kinds, _ in uploads] == [total for _, total in uploads]


def test_every_stored_file_counts_as_read_by_the_first_reader(upgraded):
    assert upgraded.query("SELECT DISTINCT reader FROM inspections_upload") == [(1,)]
