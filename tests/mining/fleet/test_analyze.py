import csv
import io
import json
import random

import pandas as pd
import pytest
from django.core.management import CommandError, call_command

from inspections.language.attributes import ATTRIBUTES
from inspections.models import Inspection, Upload
from mining.associations.models import AssociationRule
from mining.preprocessing.models import BooleanRow, CategoricalRow
from mining.trees.models import DecisionRule
from tests.inspections.uploads.logs import LOG, REGISTER, ROPES, earthed
from tests.support import csv_bytes, ledger_row

pytestmark = pytest.mark.django_db

ROWS = [ledger_row(n, *["track", "operation_test"][: n % 3], date=f"2024-01-{n % 28 + 1:02}") for n in range(60)]


def analyze(*arguments):
    output = io.StringIO()
    call_command("analyze", *map(str, arguments), "--json", stdout=output, stderr=io.StringIO())
    return json.loads(output.getvalue())


def saved(tmp_path, rows, name="ledger.csv"):
    (tmp_path / name).write_bytes(csv_bytes(rows))
    return tmp_path / name


def counted(rules):
    return sorted((sorted(rule["antecedents"]), rule["consequents"], rule["count"]) for rule in rules)


def test_every_sample_sheet_gives_its_expected_answers(shared):
    truth = json.loads((shared / "sheets/expected.json").read_text(encoding="utf-8"))
    for name, part in truth["files"].items():
        expected, result = dict(truth["answers"][part]), analyze(shared / "sheets" / name)
        if "rules" in expected:
            assert counted(result["rules"]) == counted(expected.pop("rules")), name
        assert {key: result[key] for key in expected} == expected, name


def test_chicago_gives_the_reference_results_in_either_layout(shared):
    long, wide = (
        analyze(shared / f"data/inspections/chicago_{name}.csv", "--level", "item") for name in ("findings", "wide")
    )
    assert (long["inspections"], long["itemsets"], len(long["rules"])) == (27_600, 126, 144)
    assert long["verdicts"] == {"pass": 18_494, "fail": 5_455, "Pass w/ Conditions": 3_651}
    [rule] = [
        r for r in long["rules"] if (r["antecedents"], r["consequents"]) == (["V32", "V33", "V34", "V41"], ["V35"])
    ]
    assert (rule["count"], round(rule["confidence"], 5), round(rule["lift"], 5)) == (1451, 0.77843, 1.59869)
    assert counted(wide["rules"]) == counted(long["rules"])
    assert "V32" in long["unresolved"]


def test_it_fills_the_tables_that_the_pages_read(tmp_path):
    result = analyze(saved(tmp_path, ROWS))
    assert counted(result["rules"]) == [(["operation_test"], ["track"], 20)]
    assert [model.objects.count() for model in (Inspection, BooleanRow, CategoricalRow, AssociationRule)] == [
        60,
        60,
        60,
        1,
    ]
    assert DecisionRule.objects.count() == len(result["tree_rules"]) == 2


def test_equal_input_prints_equal_output_whatever_its_order_and_whatever_else_is_stored(tmp_path):
    first = analyze(saved(tmp_path, ROWS))
    analyze(saved(tmp_path, [ledger_row(1, "cab", date="2024-01-02"), ledger_row(99)], "other.csv"))
    assert analyze(tmp_path / "ledger.csv") == first
    assert analyze(saved(tmp_path, random.Random(0).sample(ROWS, len(ROWS)), "shuffled.csv")) == first


def test_the_boolean_table_has_the_report_number_and_the_ten_keys(tmp_path):
    analyze(saved(tmp_path, ROWS[:2]), "--boolean-table", tmp_path / "out.csv")
    rows = list(csv.reader((tmp_path / "out.csv").read_text(encoding="utf-8").splitlines()))
    assert rows == [["report_no", *ATTRIBUTES], ["R0", *"0000000000"], ["R1", *"0000100000"]]


def test_records_without_verdicts_are_mined_without_a_tree(tmp_path):
    result = analyze(saved(tmp_path, [row | {"verdict": ""} for row in ROWS]))
    assert (result["verdicts"], result["tree_rules"], len(result["rules"])) == ({}, [], 1)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--min-support", "10"], "0.1"),
        (["--min-support", "0"], "support"),
        (["--column", "Nowhere=owner"], "Nowhere"),
        (["--boolean-table", "{file}"], "overwritten"),
        (["missing.csv"], "missing.csv"),
    ],
)
def test_a_refusal_names_its_cause_and_stores_nothing(tmp_path, options, cause):
    file = saved(tmp_path, ROWS)
    with pytest.raises(CommandError, match=cause):
        analyze(file, *(option.format(file=file) for option in options))
    assert not Upload.objects.exists()


def test_an_answer_need_fit_only_one_of_several_files(tmp_path):
    files = saved(tmp_path, [ledger_row(1, Zq="Acme")], "a.csv"), saved(tmp_path, [ledger_row(2)], "b.csv")
    with pytest.raises(CommandError, match="Nowhere"):
        analyze(*files, "--column", "Zq=owner", "--column", "Nowhere=maker")
    assert analyze(*files, "--column", "Zq=owner", "--sheet", "a.csv=read")["inspections"] == 2
    assert sorted(Inspection.objects.values_list("owner", flat=True)) == ["", "Acme"]


def test_inspections_that_several_files_share_are_reported(tmp_path):
    files, told = (saved(tmp_path, ROWS[:3], "a.csv"), saved(tmp_path, ROWS[1:4], "b.csv")), io.StringIO()
    call_command("analyze", *files, stdout=io.StringIO(), stderr=told)
    assert "counted once: 2." in told.getvalue()


@pytest.mark.parametrize("order", [("whole", "defects"), ("defects", "whole")])
def test_a_list_of_defects_only_is_known_as_one_whatever_else_is_stored(tmp_path, order):
    texts = ["Hook latch missing", "Rail clips loose", "Wire rope kinked", ""]
    rows = [
        {"report_no": f"R{number}", "date": "2024-03-15", "finding": finding}
        for number, text in enumerate(texts)
        for finding in ([text, "V7"] if text else [""])
    ]
    files = {"whole": saved(tmp_path, rows, "whole.csv"), "defects": saved(tmp_path, rows[:-1], "defects.csv")}
    assert {name: analyze(files[name])["lists_only_defects"] for name in order} == {"whole": False, "defects": True}


def printed(*arguments):
    output = io.StringIO()
    call_command("analyze", *map(str, arguments), stdout=output, stderr=output)
    return output.getvalue()


@pytest.mark.parametrize(
    ("rows", "kind", "total", "words"),
    [
        (
            LOG,
            "breakdown",
            3,
            "Stored: 3 breakdowns.\nDowntime as logged: 3.5 hours.\nBreakdowns whose downtime is not known: 1.",
        ),
        (REGISTER, "register", 3, "Stored: 3 cranes."),
        (ROPES, "measurement", 2, "Stored: 2 measurements.\nMeasurements over their limit: 1.\n  C2 2024-03-15"),
    ],
)
def test_a_file_of_another_kind_is_stored_with_figures_of_zero(tmp_path, rows, kind, total, words):
    result = analyze(path := saved(tmp_path, rows), "--kind", kind, "--boolean-table", tmp_path / "table.csv")
    assert (result["inspections"], result["equipment"], result["itemsets"], result["rules"]) == (0, 0, 0, [])
    assert (result["stored"][kind], sum(result["stored"].values()), BooleanRow.objects.count()) == (total, total, 0)
    said = printed(path, "--kind", kind)
    assert (words in said, "qizhongjixie reliability" in said, "Inspections" in said) == (True, True, False)


def test_of_several_files_only_the_inspections_are_mined(tmp_path):
    files = [ROWS, LOG, LOG[1:], REGISTER]
    result = analyze(*(saved(tmp_path, rows, f"{number}.csv") for number, rows in enumerate(files)))
    assert (result["inspections"], BooleanRow.objects.count(), result["other_kinds_left_out"]) == (60, 60, 6)
    assert (result["stored"]["breakdown"], result["downtime_hours_logged"]) == (3, 3.5)


def test_a_value_over_its_limit_in_an_inspection_that_passes_is_named(tmp_path):
    assert "measured 12 Ω, against a limit of" in printed(saved(tmp_path, [earthed(12)]))


def test_the_steel_works_log_is_stored_as_pandas_reads_it(shared):
    log = pd.read_csv(path := shared / "data/breakdowns/steel_works.csv").drop_duplicates()
    result = analyze(path)
    assert result["stored"]["breakdown"] == len(log)
    assert result["downtime_hours_logged"] == pytest.approx(log["Downtime (h)"].sum(), abs=0.01)


def test_a_file_of_only_cancelled_rows_withdraws_their_records_and_says_so(tmp_path):
    files = [saved(tmp_path, ROWS[:3]), saved(tmp_path, [ROWS[1] | {"verdict": "作废"}], "void.csv")]
    with pytest.raises(CommandError, match="only cancelled rows, and no record in use matches"):
        analyze(files[1])
    assert not Upload.objects.exists()
    notes = io.StringIO()
    call_command("analyze", *map(str, files), stdout=notes, stderr=notes)
    assert "Earlier records that void.csv cancels: 1." in notes.getvalue()
    assert "counted once" not in notes.getvalue()
    assert [analyze(*files)[key] for key in ("inspections", "cancelled")] == [2, 1]
    assert [analyze(files[1])[key] for key in ("inspections", "cancelled")] == [0, 1]
