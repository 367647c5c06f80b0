import random

import pytest

from inspections.frames.loading import load_records
from inspections.groups.models import MOST_GROUPINGS, kept_groupings
from inspections.models import Inspection, RecordsState, Upload
from inspections.records.search_masks import in_kept_group
from inspections.search.records import INDEXER
from inspections.uploads.storing.versions import restore, withdraw
from qizhongjixie.messages import Refusal
from tests.inspections.groups.support import groups_in_use
from tests.inspections.uploads.logs import in_register, logged
from tests.support import import_rows, ledger_row

pytestmark = pytest.mark.django_db


def row(number, *defective, **cells):
    return ledger_row(number, *defective) | cells


def test_the_usual_columns_are_kept_and_contacts_are_not():
    import_rows(
        [
            row(1, 区县="东区", 检验员="李四、张三", 联系电话="13800138000"),
            row(2, 区县="/", 检验员="张 三 13900139000", 联系电话="13800138001"),
        ]
    )
    assert kept_groupings() == ["区县", "inspector"]
    assert groups_in_use() == {"R1": {"区县": "东区", "inspector": "张三; 李四"}, "R2": {"inspector": "张三"}}
    index = INDEXER.current()
    assert in_kept_group(index, "inspector", "李四; 张三").nonzero()[0] == [Inspection.objects.get(report_no="R1").pk]
    assert not in_kept_group(index, "区县", "西区").any()
    assert not in_kept_group(index, "街道", "东区").any()


def test_a_part_of_the_records_has_its_own_groups():
    import_rows([row(1, District="East"), row(2, District="West"), row(3, District="")])
    records = load_records()
    west = records.only((records.inspections["id"] == Inspection.objects.get(report_no="R2").pk).to_numpy())
    assert west.groups["District"].to_dict() == {0: "West"}
    crane = Inspection.objects.get(report_no="R2").equipment_id
    assert load_records(crane_id=crane).groups.to_dict("list") == {"District": ["West"]}


def test_spellings_of_one_meaning_or_value_are_one():
    import_rows([row(1, 区县="East Side")])
    import_rows([row(2, 所在区县="ＥＡＳＴ  side"), row(3, 所在区县="N/A")])
    import_rows([row(4, District="eastside")])
    assert groups_in_use() == {
        "R1": {"区县": "East Side"},
        "R2": {"区县": "East Side"},
        "R3": {},
        "R4": {"区县": "East Side"},
    }


def test_two_columns_of_one_meaning_that_disagree_stay_apart():
    import_rows([row(1, 区县="东区", 所属区县="西区")])
    import_rows([row(2, 所属区县="南区", 区县="北区")])
    assert groups_in_use() == {"R1": {"区县": "东区", "所属区县": "西区"}, "R2": {"区县": "北区", "所属区县": "南区"}}


@pytest.mark.parametrize(
    ("heading", "name"),
    [
        ("Year", "Year (column)"),
        ("self_checks", "self_checks (column)"),
        ("Inspector", "Inspector (column)"),
        ("制造单位", "制造单位（列）"),
    ],
)
def test_a_heading_is_never_taken_for_a_built_in_grouping(heading, name):
    import_rows([row(1) | {heading: "A; B"}], columns={heading: "group"})
    assert groups_in_use() == {"R1": {name: "A; B"}}


def test_registers_and_logs_keep_theirs_too():
    import_rows([in_register("C1") | {"区县": "东区"}])
    import_rows([logged() | {"Maintainer": "Acme Ltd, tel. 020 7946 0000"}])
    stated = [own.dropna().to_dict() for _, own in load_records().groups.iterrows()]
    assert stated == [{"Plant": "Melt shop", "Maintainer": "Acme Ltd"}, {"车间": "炼钢车间", "区县": "东区"}]


def test_a_file_that_only_adds_columns_changes_no_inspection():
    import_rows([row(1, "cab"), row(2)])
    upload = import_rows([row(1, "cab", 区县="东区"), row(2, 区县="西区")])
    assert (upload.same, upload.changed, Inspection.objects.count(), RecordsState.now().inspections) == (2, 0, 2, 2)
    assert groups_in_use() == {"R1": {"区县": "东区"}, "R2": {"区县": "西区"}}
    withdraw(upload, None)
    assert (groups_in_use(), kept_groupings()) == ({"R1": {}, "R2": {}}, [])


def test_a_corrected_file_without_the_column_erases_nothing():
    import_rows([row(1, 区县="东区", 检验员="张三")])
    assert import_rows([row(1, "cab", 检验员="李四")]).changed == 1
    assert groups_in_use() == {"R1": {"区县": "东区", "inspector": "李四"}}


def test_duplicate_rows_speak_together():
    import_rows([row(1, 区县="", 检验员="张三"), row(1, 区县="东区", 检验员="李四")])
    assert groups_in_use() == {"R1": {"区县": "东区", "inspector": "张三; 李四"}}


def test_anyone_may_add_a_value_but_not_change_anothers(inspector, manager):
    import_rows([row(1, 检验员="张三")], manager)
    import_rows([row(1, 检验员="张 三", 区县="东区")], inspector)
    with pytest.raises(Refusal, match="someone else uploaded"):
        import_rows([row(1, 检验员="李四")], inspector)


def test_the_limits_are_refused_by_name():
    with pytest.raises(Refusal, match="at most 100 characters"):
        import_rows([row(1) | {"x" * 101: "A"}], columns={"x" * 101: "group"})
    many = {f"Lot {letter}{letter}x": "A" for letter in "abcdefghijklmnopqrstuvwxyzαβγδ"[:MOST_GROUPINGS]}
    import_rows([row(1) | many], columns=dict.fromkeys(many, "group"))
    with pytest.raises(Refusal, match="at most 30 groupings, and “Shift”"):
        import_rows([row(2, Shift="Night")], columns={"Shift": "group"})
    import_rows([row(2, 区县="东区", 检验员="张三")])
    assert groups_in_use()["R2"] == {"inspector": "张三"}


@pytest.mark.parametrize("seed", range(3))
def test_each_grouping_has_the_latest_word_of_the_uploads_in_use(seed):
    chance, files = random.Random(seed), {}
    choices = {"区县": ["东区", "西区", ""], "Inspector": ["Ann", "Ann; Bob", "Cy", ""], "Model": ["QD", "LD"]}
    for turn in range(12):
        if files and chance.random() < 0.35:
            upload = Upload.objects.get(pk=chance.choice(list(files)))
            (withdraw if upload.status == "imported" else restore)(upload, None)
        else:
            headings = chance.sample(list(choices), chance.randint(0, 3))
            rows = [
                row(number, *["cab"] * (chance.random() < 0.3))
                | {name: chance.choice(choices[name]) for name in headings}
                for number in [*chance.sample(range(1, 6), 3), 10 + turn]
            ]
            files[import_rows(rows).pk] = rows
        expected = {}
        for upload in Upload.objects.filter(status="imported").order_by("sequence"):
            for cells in files[upload.pk]:
                stated = {name.replace("Insp", "insp"): cells[name] for name in choices if cells.get(name)}
                expected.setdefault(cells["report_no"], {}).update(stated)
        assert groups_in_use() == expected
