import pytest

from inspections.language.measurements.quantities import DOWN, UP, known_quantities
from inspections.models import RecordsState
from mining.fleet.decisions import merge_cranes
from qizhongjixie.accounts.models import AuditEvent
from qizhongjixie.messages import Refusal
from tests.mining.fleet.fleet import crane, open_items
from tests.mining.wear.measuring import limit_for_series, limit_for_site, lines, measure, monthly, value

pytestmark = pytest.mark.django_db


@pytest.mark.parametrize(
    ("quantity", "number", "nominal", "state"),
    [
        ("rope_diameter", 19.5, 20, "within"),
        ("rope_diameter", 19.0, 20, "near"),
        ("rope_diameter", 18.99, 20, "over"),
        ("rope_diameter", 16.625, 17.5, "near"),
        ("rope_diameter", 12, None, "no_limit"),
        ("rope_diameter_loss", 5.5, None, "over"),
        ("hook_opening", 106, 100, "over"),
        ("hook_opening", 94, 100, "within"),
        ("broken_wires", 12, None, "over"),
        ("broken_wires", 11, None, "near"),
        ("earth_resistance", 12, None, "over"),
        ("insulation_resistance", 40, None, "within"),
        ("insulation_resistance", 0.4, None, "over"),
        ("Rail gap", 400, 2, "no_limit"),
    ],
)
def test_a_value_is_held_to_its_quantitys_default(quantity, number, nominal, state):
    measure(value("2024-01-01", number, quantity, nominal=nominal))
    assert [line.state for line in lines()] == [state]
    assert len(open_items()) == (state == "over")


def test_each_quantity_is_a_defect_of_its_own_item_whatever_its_position():
    known = list(known_quantities().values())
    beyond = {each.key: 500 if each.direction == UP else 0.1 for each in known}
    measure(*(value("2024-01-01", beyond[each.key], each.key, each.key, nominal=20, position="主钩") for each in known))
    assert open_items() == sorted((each.key, each.item) for each in known)


def test_a_nominal_value_is_carried_both_ways_but_not_past_a_stated_replacement():
    measure(value("2024-01-01", 18.5, nominal=None), value("2024-02-01", 18.4), value("2024-03-01", 18.3, nominal=None))
    assert [(line.state, line.nominal, line.nominal_source) for line in lines()] == [("over", 20, "sheet")]
    measure(value("2024-04-01", 18, nominal=None, is_replacement=True))
    assert [(line.state, line.nominal, line.nominal_source) for line in lines()] == [("within", 18, "assumed")]


def test_an_assumed_nominal_value_is_said_to_be_so_and_gives_way_to_a_persons():
    measure(*monthly(19.2, 19.1, 18.9, nominal=None))
    [line] = lines()
    assert (line.limit, open_items()) == (18.24, [])
    assert "assumes that its first value, 19.2 mm, is the nominal one" in line.sentence
    limit_for_series(nominal=20)
    assert [(line.state, line.nominal_source) for line in lines()] == [("over", "person")]


def test_a_step_back_never_lowers_an_assumed_nominal_value():
    measure(*monthly(20, 19.5, 18.8, 17.6, 18.9, nominal=None))
    assert [(line.state, line.nominal) for line in lines()] == [("over", 20)]


def test_a_sheets_limit_holds_only_where_it_is_stricter(as_manager):
    measure(value("2024-01-01", 19.2, limit=19.4), value("2024-01-01", 18.8, crane="C2", limit=18.6))
    strict, loose = lines()
    assert [(each.state, each.limit, each.limit_source) for each in lines()] == [
        ("over", 19.4, "sheet"),
        ("over", 19, "site"),
    ]
    assert "looser limit, 18.6 mm" in as_manager.get(loose.get_absolute_url()).text
    assert "looser limit" not in as_manager.get(strict.get_absolute_url()).text


def test_a_sheets_limit_that_a_new_part_would_fail_is_not_used():
    measure(value("2024-01-01", 101, "hook_opening", nominal=100, limit=5))
    assert [(line.state, line.limit) for line in lines()] == [("within", 105)]


@pytest.mark.parametrize(
    ("name", "cell", "state"),
    [
        ("Reading 7", {}, "no_limit"),
        ("Reading 7", {"direction": DOWN}, "within"),
        ("Reading 7", {"nominal": 1}, "over"),
        ("Rail gap", {}, "over"),
    ],
)
def test_the_limit_of_a_users_quantity_needs_a_direction(name, cell, state):
    measure(value("2024-01-01", 9, name, limit=5, **cell))
    assert [line.state for line in lines()] == [state]


def test_defects_follow_edits_of_the_limit_which_are_audited():
    measure(value("2024-01-01", 18.8), value("2024-01-01", 6.5, "rope_diameter_loss", "C2"))
    assert len(open_items()) == 2
    limit_for_site(7.0, True)
    assert open_items() == []
    limit_for_series(limit=18.9)
    assert open_items() == [("C1", "wire_rope")]
    limit_for_site(was=(7.0, True))
    assert len(open_items()) == 2
    edits = AuditEvent.objects.filter(action__startswith="limit").order_by("pk")
    assert [(each.action, each.after["limit_share"]) for each in edits] == [
        ("limit.site", 7),
        ("limit.series", None),
        ("limit.site", None),
    ]


def test_a_stale_edit_is_refused_and_changes_nothing():
    measure(value("2024-01-01", 18.8))
    limit_for_site(4.0, True)
    version = RecordsState.now().version
    with pytest.raises(Refusal, match="meanwhile"):
        limit_for_site(9.0, True)
    assert (RecordsState.now().version, lines()[0].limit) == (version, 19.2)


@pytest.mark.parametrize(
    ("quantity", "setting"),
    [
        ("rope_diameter", {"limit": 120, "is_share": True}),
        ("rope_diameter", {"limit": float("nan")}),
        ("rope_diameter", {"limit": 21, "nominal": 20}),
        ("rope_diameter", {"nominal": 0}),
        ("earth_resistance", {"limit": 5, "is_share": True}),
        ("Reading 7", {"limit": 5}),
    ],
)
def test_a_limit_that_cannot_be_meant_is_refused(quantity, setting):
    measure(value("2024-01-01", 3, quantity))
    with pytest.raises(Refusal):
        limit_for_series(**setting)


def test_merged_codes_have_one_series_and_keep_its_limit():
    measure(value("2024-01-01", 19.8, position="主钩"), value("2024-02-01", 19.4, crane="C2", position="Main hoist"))
    limit_for_series(limit=19.5)
    merge_cranes(crane("C1"), crane("C2"), None)
    assert [(line.code, line.measurements, line.state) for line in lines()] == [("C2", 2, "over")]


def test_a_value_that_its_sheet_fails_is_in_doubt_unless_another_explains_the_verdict(as_manager):
    failed = {"of_record": {"verdict": "不合格"}}
    ropes = [value("2024-01-01", number, crane=code, **failed) for code, number in (("C1", 19.6), ("C2", 18.7))]
    measure(*ropes, value("2024-01-01", 1, "earth_resistance", "C2", **failed))
    assert [line.state for line in lines()] == ["in_doubt", "within", "over"]
    assert ["In doubt" in as_manager.get(line.get_absolute_url()).text for line in lines()] == [True, False, False]


def test_a_value_far_better_than_new_is_in_doubt():
    measure(value("2024-01-01", 20.8), value("2024-01-01", 196, crane="C2"))
    assert [line.state for line in lines()] == ["within", "in_doubt"]
