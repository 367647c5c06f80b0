import random
from itertools import combinations

import pytest
from django.urls import reverse

from mining.fleet.decisions import retire_crane, unmerge_crane
from mining.fleet.merging import similar_codes
from mining.fleet.merging.similar_codes import FIELDS, Code, look_alikes
from mining.fleet.models import CraneState, LookAlike
from mining.fleet.refresh.freshness import current_fleet
from qizhongjixie.accounts.models import AuditEvent
from tests.mining.fleet.fleet import crane, days_ahead
from tests.mining.fleet.stored import breakdown, entry, store


def code(number, text="", owner="", location="", *, registered=False, scrapped=False, **others):
    texts = [({"equipment_code": text} | others).get(field, "") for field in FIELDS]
    return Code(number, texts, owner, location, registered, scrapped, others.get("crane_name", ""))


def found(*codes):
    return sorted((*sorted((pair.one.crane, pair.other.crane)), pair.is_certain) for pair in look_alikes(codes))


@pytest.mark.parametrize(
    ("one", "other"),
    [
        *(("QD-001", "qd001"), ("C01", "C001"), ("CO01", "C001"), ("炼钢3#", "炼钢 3号"), ("No.7", "7#")),
        *(("3110-0401-2019", "311004012019"), ("1-02", "01/2"), ("炼钢3#行车", "炼钢3#"), ("Bay 3 crane", "Bay 3")),
    ],
)
def test_codes_that_differ_only_in_spelling_are_offered_but_are_not_certain(one, other):
    assert found(code(1, one), code(2, other, registered=True)) == [(1, 2, False)]


@pytest.mark.parametrize(
    ("one", "other"),
    [("C001", "C002"), ("C1", "C10"), ("1-12", "11-2"), ("A1", "B1"), ("炼钢3#", "轧钢3#"), ("#", "号"), ("C1", "C1A")],
)
def test_neighbours_are_not_offered(one, other):
    assert found(code(1, one), code(2, other)) == []


@pytest.mark.parametrize("field", FIELDS[1:])
def test_a_code_that_is_a_registered_cranes_name_or_number_is_certain(field):
    [pair] = look_alikes([code(1, "炼钢3#"), code(2, "C3", registered=True, **{field: "炼钢 3＃"})])
    assert (pair.field, pair.is_exact, pair.is_certain) == (field, True, True)


def test_a_register_of_names_is_matched_by_the_internal_numbers_in_reports():
    assert found(code(1, "3110", internal_no="炼钢3#"), code(2, "炼钢3#", registered=True)) == [(1, 2, True)]


def test_a_name_that_two_cranes_share_is_certain_only_where_the_place_decides():
    register = [code(n, f"C{n}", location=place, registered=True, crane_name="3#") for n, place in ((2, "A"), (3, "B"))]
    assert found(code(1, "3#"), *register) == [(1, 2, False), (1, 3, False)]
    assert found(code(1, "3#", location="B"), *register) == [(1, 3, True)]
    assert found(code(1, "3#", location="C"), register[0]) == [(1, 2, False)]


def test_a_match_with_a_rival_or_with_a_scrapped_crane_is_not_certain():
    named = code(3, "C3", registered=True, crane_name="3#")
    owners = [code(n, owner=owner, internal_no="3#") for n, owner in ((1, "Port"), (2, "Mill"))]
    assert found(*owners) == []
    assert not any(is_certain for *_, is_certain in found(*owners, named))
    assert found(code(1, "3#"), named._replace(is_out_of_use=True)) == [(1, 3, False)]
    assert found(code(1, "3#"), named, code(4, "C4", registered=True, crane_name="03#")) == [
        (1, 3, False),
        (1, 4, False),
    ]


def test_two_rows_of_a_register_with_different_names_are_two_cranes():
    first = code(1, "Q-01", registered=True, crane_name="东")
    assert found(first, code(2, "Q1", registered=True, crane_name="西")) == []
    assert found(first, code(2, "Q1", registered=True, crane_name="东")) == [(1, 2, False)]


def test_a_number_that_every_owner_uses_costs_no_comparison_of_all_with_all(monkeypatch):
    calls, compare = [], similar_codes._may_be_one
    monkeypatch.setattr(similar_codes, "_may_be_one", lambda *texts: calls.append(1) or compare(*texts))
    logged = [code(n, owner=f"Owner {n}", internal_no="1#") for n in range(500)]
    registered = [code(500 + n, f"C{n}", f"Owner {n}", registered=True, internal_no="1#") for n in range(500)]
    assert found(*logged, *registered) == [(n, 500 + n, True) for n in range(500)]
    assert len(calls) < 20 * 500


@pytest.mark.parametrize("seed", range(5))
def test_the_pairs_are_those_that_were_spelt_from_one_shop_and_number(seed):
    chance = random.Random(seed)
    meant = chance.sample([(shop, n) for shop in ("QD", "MG", "炼钢") for n in range(1, 30)] * 3, 120)
    marks = (("", "-", " ", "/"), ("", "0", "00", "O"), ("", "#", "号"))
    spelt = ["{}{}{}{n}{}".format(shop, *map(chance.choice, marks), n=n) for shop, n in meant]
    expected = [(one, other, False) for one, other in combinations(range(120), 2) if meant[one] == meant[other]]
    assert found(*(code(*each) for each in enumerate(spelt))) == expected


@pytest.fixture
def offered(db):
    store("register", [entry(f"C00{n}", f"炼钢 {n}#") for n in (1, 2, 3)])
    store("breakdown", [breakdown(name, "2024-05-01") for name in ("炼钢1#", "炼钢2#", "炼钢3号")])

    def offers():
        current_fleet()
        return {pair.code: pair for pair in LookAlike.objects.all()}

    return offers


def answer(client, pair, word):
    return client.post(reverse("fleet:look_alike", args=[pair.pk]), {"answer": word}, follow=True)


def merge_all(client, version=None):
    version = version or current_fleet().state.version
    return client.post(reverse("fleet:merge_look_alikes"), {"version": version}, follow=True)


def test_one_click_merges_a_pair_into_the_registers_crane(as_manager, as_inspector, offered):
    assert "is the other's everyday name" in as_inspector.get(reverse("fleet:look_alikes")).text
    pair = offered()["炼钢3号"]
    assert answer(as_inspector, pair, "merge").status_code == 403
    answer(as_manager, pair, "merge")
    assert crane("炼钢3号").merged_into == crane("C003")
    assert "no longer offered" in answer(as_manager, pair, "merge").text


def test_one_click_merges_the_exact_matches_and_a_separated_pair_is_left_to_a_person(as_manager, offered):
    assert "Pairs merged: 2" in merge_all(as_manager).text
    assert sorted(CraneState.objects.values_list("code", flat=True)) == ["C001", "C002", "C003", "炼钢3号"]
    assert AuditEvent.objects.filter(action="crane.merge").count() == 2
    unmerge_crane(crane("炼钢1#"), None)
    assert offered()["炼钢1#"].offer == "doubtful"
    assert "None of these pairs" in merge_all(as_manager).text


def test_merging_all_takes_no_pair_that_was_not_seen_and_no_retired_crane(as_manager, offered):
    seen = current_fleet().state.version
    store("breakdown", [breakdown("炼钢 1＃x", "2024-05-01")])
    assert "Look at the list again" in merge_all(as_manager, seen).text
    retire_crane(crane("C002"), days_ahead(0), None)
    assert "Pairs merged: 1" in merge_all(as_manager).text


def test_not_the_same_is_remembered_and_can_be_taken_back(as_manager, offered):
    answer(as_manager, offered()["炼钢1#"], "distinct")
    store("breakdown", [breakdown("炼钢1#", "2024-06-01")])
    assert offered()["炼钢1#"].offer == "declined"
    merge_all(as_manager)
    assert crane("炼钢1#").merged_into is None
    answer(as_manager, offered()["炼钢1#"], "again")
    assert offered()["炼钢1#"].offer == "doubtful"
    assert AuditEvent.objects.filter(action__contains="distinguish").count() == 2
