import pytest

from inspections.models import Inspection
from inspections.uploads.storing.versions import withdraw
from mining.preprocessing.models import BooleanRow, CategoricalRow, Dataset
from mining.preprocessing.options import Options
from mining.preprocessing.service import preprocess
from qizhongjixie.files.arrays import load_arrays
from qizhongjixie.messages import Refusal
from tests.support import import_rows, ledger_row

pytestmark = pytest.mark.django_db


def found(number, text, verdict="P1"):
    return {"report_no": f"R{number}", "date": "2024-03-15", "findings": text, "verdict": verdict}


@pytest.fixture
def findings():
    import_rows(
        [
            found(1, "1. Long-travel limiter defective; 2. Hook latch missing"),
            found(2, "Long-travel brake defective", "P2"),
            found(3, "1. Rail sweeps missing; 2. Emergency stop defective", "fail"),
            found(4, "", "pass"),
            found(5, "Zq7", "Deferred"),
        ]
    )


def column(model, dataset, name):
    return dict(model.objects.filter(dataset=dataset).values_list("inspection__report_no", name))


def touched(dataset):
    arrays = load_arrays(dataset.arrays.name)
    return {
        step: sorted(
            Inspection.objects.filter(pk__in=arrays[f"step_{step}"].tolist()).values_list("report_no", flat=True)
        )
        for step, count in dataset.steps.items()
        if count
    }


def test_by_default_nothing_is_changed_and_the_most_severe_fault_stands(findings):
    dataset = preprocess(Options())
    assert touched(dataset) == {}
    assert column(BooleanRow, dataset, "safety_devices") == {"R1": 1, "R2": 1, "R3": 1, "R4": 0, "R5": 0}
    faults = {"R1": "long_travel_limit", "R2": "long_travel_brake", "R3": "emergency_stop", "R4": "ok", "R5": "ok"}
    assert column(CategoricalRow, dataset, "safety_devices") == faults


def test_unknown_findings_and_verdicts_keep_their_own_names(findings):
    dataset = preprocess(Options())
    assert [item.plain_key for item in dataset.tables().items if not item.attribute] == ["Zq7"]
    assert dict(dataset.verdicts)["Deferred"] == 1
    assert (dataset.unplaced_findings, dataset.findings) == (1, 6)


def test_merged_items_are_one_problem(findings):
    dataset = preprocess(Options(merged_items=[["long_travel_brake", "long_travel_limit"]]))
    faults = column(CategoricalRow, dataset, "safety_devices")
    assert faults["R1"] == faults["R2"]
    assert dataset.items.get(key=faults["R1"]).inspections == 2
    assert touched(dataset) == {"merged": ["R1", "R2"]}


def test_an_ignored_item_is_no_defect_but_its_neighbours_are(findings):
    dataset = preprocess(Options(ignored_items=["hook_latch", "emergency_stop"]))
    assert (dataset.defective["components"], dataset.defective["safety_devices"]) == (0, 3)
    assert column(CategoricalRow, dataset, "safety_devices")["R3"] == "rail_sweeps"
    assert touched(dataset) == {"ignored": ["R1", "R3"]}


def test_an_attribute_that_is_left_out_is_neither_failed_nor_passed(findings):
    dataset = preprocess(Options(attributes_left_out=["components"]))
    assert (dataset.defective["components"], dataset.tested["components"]) == (0, 0)
    assert "components" not in dataset.tables().categorical()
    assert touched(dataset) == {"left_out": ["R1"]}


def test_rare_fault_values_are_pooled(findings):
    import_rows([found(6, "Long-travel brake defective")])
    faults = column(CategoricalRow, preprocess(Options(rare_below=2)), "safety_devices")
    assert [faults[name] for name in ("R1", "R2", "R4")] == ["(rare)", "long_travel_brake", "ok"]
    assert faults["R3"] == "emergency_stop"  # as rare, but a major hazard


def test_p1_against_p2_narrows_only_the_categorical_table(findings):
    dataset = preprocess(Options(verdicts="p1_p2"))
    assert column(CategoricalRow, dataset, "verdict") == {"R1": "P1", "R2": "P2"}
    assert len(column(BooleanRow, dataset, "states")) == 5


@pytest.mark.parametrize(
    ("missing", "values", "steps"),
    [
        ("keep", ["cab", "ok", "ok", "n/a", None], {}),
        ("drop", ["cab", "ok", "ok", "n/a"], {"dropped": ["R4"]}),
        ("fill", ["cab", "ok", "ok", "n/a", "ok"], {"filled": ["R4"]}),
    ],
)
def test_what_was_not_tested_or_does_not_apply_is_never_a_pass_in_a_rate(missing, values, steps):
    import_rows([ledger_row(number, cab=mark) for number, mark in enumerate("×√√/△")])
    dataset = preprocess(Options(missing=missing))
    assert [value for _, value in sorted(column(CategoricalRow, dataset, "cab").items())] == values
    assert (dataset.defective["cab"], dataset.tested["cab"]) == (1, 3)
    assert touched(dataset) == steps


def test_an_item_counts_as_tested_only_where_its_own_cell_says_so():
    marks = [("×", "√"), ("/", "√"), ("√", "×"), ("△", "√")]
    import_rows(
        [
            {
                "report_no": f"R{n}",
                "date": f"2024-01-0{n + 1}",
                "Hook latch": latch,
                "Wire rope": rope,
                "Drum": "√",
                "Hook": "√",
            }
            for n, (latch, rope) in enumerate(marks)
        ]
    )
    tables = preprocess(Options()).tables()
    assert [item.key for item in tables.items] == ["hook_latch", "wire_rope"]
    assert tables.tested("item", [0, 1]).T.tolist() == [[True, False, True, False], [True] * 4]


def test_scope_reinspections_and_duplicates_each_name_their_rows():
    rows = [
        ledger_row(1, owner="North", date="2020-01-01"),
        ledger_row(2, owner="South"),
        ledger_row(3, owner="north", kind="re-inspection"),
        ledger_row(4, owner="North", equipment_code="C5"),
        ledger_row(5, owner="North"),
        ledger_row(5, owner="North"),
    ]
    import_rows(rows)
    dataset = preprocess(Options(date_from="2021-01-01", owners=["NORTH"], duplicates="same_day"))
    steps = {"out_of_scope": ["R1", "R2"], "reinspections": ["R3"], "same_day": ["R4"], "duplicates": ["R5"]}
    assert (touched(dataset), dataset.inspections) == (steps, 1)
    assert preprocess(Options(reinspections=True)).inspections == 5


def test_identical_work_is_reused_and_new_records_outdate_it(findings):
    first = preprocess(Options())
    assert (preprocess(Options()), first.is_out_of_date) == (first, False)
    import_rows([found(6, "")])
    assert first.is_out_of_date
    assert preprocess(Options()).inspections == 6
    assert BooleanRow.objects.filter(dataset=first).count() == 5


def test_an_empty_result_is_refused_with_its_cause(findings):
    with pytest.raises(Refusal, match="chosen dates"):
        preprocess(Options(date_from="2030-01-01"))
    assert not Dataset.objects.exists()


@pytest.mark.parametrize("count", [1, 2])
def test_a_scope_of_withdrawn_uploads_is_refused_as_such(count):
    uploads = [import_rows([ledger_row(number)]) for number in range(count + 1)][:count]
    for upload in uploads:
        withdraw(upload, None)
    with pytest.raises(Refusal, match="withdrawn"):
        preprocess(Options(uploads=[upload.pk for upload in uploads]))


def test_a_ledger_of_attributes_is_in_no_items_rate(findings):
    import_rows([ledger_row(11, "components"), ledger_row(12)])
    tables = preprocess(Options()).tables()
    keys = [item.key for item in tables.items]
    assert tables.tested("item", [keys.index("hook_latch"), keys.index("components")]).sum(axis=0).tolist() == [5, 2]


def test_merged_attributes_of_a_ledger_count_as_tested_where_they_passed_too():
    import_rows([ledger_row(1, "track"), ledger_row(2, "cab"), ledger_row(3), ledger_row(4)])
    tables = preprocess(Options(merged_items=[["cab", "track"]])).tables()
    assert (tables.defects("item", [0]).sum(), tables.tested("item", [0]).sum()) == (2, 4)


def test_an_attribute_that_gains_merged_defects_gains_the_passes_too():
    rows = [ledger_row(1, "cab"), ledger_row(2, "track", cab="/"), ledger_row(3, cab="/")]
    import_rows([*rows, ledger_row(4, cab="/", track="/")])
    dataset = preprocess(Options(merged_items=[["cab", "track"]]))
    assert (dataset.defective["cab"], dataset.tested["cab"]) == (2, 3)
    assert dataset.tables().tested("item", [0]).sum() == 3
