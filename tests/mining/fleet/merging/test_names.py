"""Two names of one group: what is offered, and what follows from joining them."""

import random

import pytest
from django.urls import reverse

from inspections.frames.loading import load_records
from inspections.groups.joins import present_name
from inspections.groups.models import JoinedName, NameOffer
from inspections.groups.similar_names import are_alike, could_be_one_person
from inspections.models import Equipment, RecordsState
from mining.fleet.merging import names
from mining.fleet.models import CraneState
from mining.fleet.rates.group_ids import segment_id, segment_named
from mining.fleet.rates.scope import Scope, ScopeForm
from mining.fleet.rates.table import current_table
from mining.fleet.refresh.freshness import current_fleet
from mining.letters.choosing import choose_among
from mining.preprocessing.options import Options
from mining.preprocessing.service import preprocess
from mining.signals.campaigns import start_campaign
from mining.signals.listing import signals_for
from mining.signals.worklist import worklist_of
from qizhongjixie.messages import Refusal
from tests.support import import_rows, ledger_row

pytestmark = pytest.mark.django_db
PAGE = reverse("fleet:names")
YEARS = range(2021, 2025)


def store(fields, cranes=8, defects=lambda crane, year: ()):
    import_rows(
        [
            ledger_row(f"{crane}-{year}", *defects(crane, year), equipment_code=f"C{crane}", **fields(crane, year))
            | {"date": f"{year}-{crane % 12 + 1:02}-15"}
            for crane in range(cranes)
            for year in YEARS
        ]
    )


def renamed(column, old, new, other="Elsewhere"):
    """Half of the cranes change name in 2023."""
    return lambda crane, year: {column: other if crane % 2 else old if year < 2023 else new}


def offered():
    current_fleet()
    return [(each.name, each.into, bool(each.doubt)) for each in names.proposals()]


@pytest.mark.parametrize(
    ("one", "other", "alike"),
    [
        ("临港", "临港区", True),
        ("塔机", "塔式起重机", True),
        ("Acme Co.", "ACME Company Ltd", True),
        ("Harbour Cranes", "Harbor Cranes", True),
        ("桥式起重机", "门式起重机", False),
        ("城东区", "城西区", False),
        ("一车间", "十一车间", False),
        ("Bay 1", "Bay 12", False),
        ("Inspection team A", "Inspection team B", False),
        ("宏048机械有限公司", "宏049机械有限公司", False),
    ],
)
def test_names_are_alike_if_one_shortens_or_misspells_the_other(one, other, alike):
    assert are_alike(one, other) == are_alike(other, one) == alike


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        ("王伟", "王伟工程师", True),
        ("J. Smith", "Smith, John", True),
        ("王伟", "王伟明", False),
        ("王伟(大)", "王伟(小)", False),
        ("Jane Smith", "John Smith", False),
        ("Ann 1", "Ann 12", False),
    ],
)
def test_people_differ_by_no_more_than_a_title_or_initials(one, other, same):
    assert could_be_one_person(one, other) == could_be_one_person(other, one) == same


@pytest.mark.parametrize(
    ("column", "old", "new", "expected"),
    [
        ("equipment_type", "塔式起重机", "塔吊", [("塔式起重机", "塔吊", False)]),
        ("equipment_type", "塔式起重机", "QTZ", [("QTZ", "塔式起重机", False)]),
        ("equipment_type", "冶金桥式起重机", "桥式起重机", [("冶金桥式起重机", "桥式起重机", True)]),
        ("区县", "临港区", "临港", [("临港区", "临港", False)]),
        ("owner", "Acme", "Zenith", [("Acme", "Zenith", True)]),
        ("Inspector", "Jane Smith", "John Smith", []),
        ("Inspector", "J. Smith", "John Smith", [("J. Smith", "John Smith", True)]),
    ],
)
def test_a_name_that_gave_way_is_offered(column, old, new, expected):
    store(renamed(column, old, new))
    assert offered() == expected


def test_names_that_take_turns_are_offered_only_if_alike():
    def fields(crane, year):
        turn = (crane + year) % 2
        return {"区县": ("临港", "临港区")[turn], "Workshop": ("Casting", "Rolling")[turn]}

    store(fields)
    assert offered() == [("临港", "临港区", False)]
    assert NameOffer.objects.values_list("shared_cranes", "name_cranes", "changed_on").get() == (8, 8, None)


def test_alike_names_are_not_offered_for_one_slip_nor_for_two_who_signed_together():
    def fields(crane, year):
        is_portal = crane % 2 or (crane, year) == (0, 2022)
        return {"equipment_type": "门座式起重机" if is_portal else "门式起重机", "Inspector": "J. Smith; John Smith"}

    store(fields)
    assert offered() == []


@pytest.mark.parametrize(
    ("column", "grouping"),
    [
        ("owner", "owner"),
        ("maker", "maker"),
        ("equipment_type", "equipment_type"),
        ("District", "District"),
        ("Inspector", "inspector"),
    ],
)
def test_joined_names_are_one_group_everywhere_until_separated(as_manager, column, grouping):
    def sizes(name):
        current_fleet()
        asked = {"group": f"{grouping}:{name}"}
        form = ScopeForm(asked)
        assert form.is_valid()
        field = {"owner": "owners", "equipment_type": "equipment_types"}.get(grouping)
        listed = as_manager.get(reverse("inspections:list"), asked).context["page"]
        counts = {int(current_table().in_scope(form.scope).sum()), len(listed)}
        if grouping != "maker":
            options = Options(**{field: [name]}) if field else Options(groups={grouping: [name]})
            counts.add(preprocess(options, None).inspections)
        return counts, CraneState.objects.in_group(form.scope.group).count()

    store(renamed(column, "Old", "New"), defects=lambda crane, year: ["cab"])
    version = RecordsState.now().version
    as_manager.post(PAGE, {"grouping": grouping, "name": "old", "into": "NEW"})
    assert RecordsState.now().version == version + 1
    assert sizes("Old") == sizes("New") == ({16}, 4)
    own = load_records(crane_id=Equipment.objects.get(code="C0").pk)
    assert set(own.inspections.join(own.groups)[grouping]) == {"New"}

    as_manager.post(PAGE, {"separate": JoinedName.objects.get().key})
    assert (sizes("Old"), sizes("New")) == (({8}, 0), ({8}, 4))


def test_an_owner_gets_one_letter_and_its_old_links_work(as_manager):
    rows = [ledger_row(1, "cab", owner="Acme"), ledger_row(2, "cab", owner="Zenith")]
    import_rows(rows)
    import_rows([{"report_no": "R3", "date": "2024-03-15", "owner": "Acme", "finding": "起重量限制器失效"}])
    names.join_names([("owner", "Acme", "Zenith")], None)
    choice = choose_among(current_fleet().state, Scope(), "open")
    assert [(each.owner, len(each.defects)) for each in choice.addressees] == [("Zenith", 3)]
    assert segment_named(segment_id("owner", "Acme")) == ("owner", "Zenith")
    assert len(as_manager.get(reverse("fleet:cranes"), {"search": "acm"}).context["page"]) == 2
    assert len(as_manager.get(reverse("inspections:list"), {"owner": "Zenith"}).context["page"]) == 3


def test_joins_follow_each_other_and_never_go_round():
    names.join_names([("maker", "A", "B"), ("maker", "B", "C")], None)
    assert present_name("maker", "a") == "C"
    for name, into in ("CA", "AD", "CC"):
        with pytest.raises(Refusal):
            names.join_names([("maker", "X", "Y"), ("maker", name, into)], None)
    names.separate_names(JoinedName.objects.get(name="B").key, None)
    assert [present_name("maker", name) for name in "ABX"] == ["B", "B", "X"]


def test_a_team_that_has_both_names_counts_its_inspector_once():
    names.join_names([("inspector", "Al", "Zed")], None)
    assert [present_name("inspector", team) for team in ("Al; Bo", "Al; Zed")] == ["Bo; Zed", "Zed"]


@pytest.mark.parametrize("into", ["桥式起重机", "QTZ"])
def test_no_join_moves_or_loses_a_due_date(into):
    with pytest.raises(Refusal, match="every 12 months"):
        names.join_names([("equipment_type", "冶金桥式起重机", into)], None)


def test_the_note_stands_until_the_pair_is_answered(as_manager, as_inspector):
    def notes():
        pages = [reverse(name) for name in ("fleet:dashboard", "signals:list")]
        return {"look like one group" in each.get(page).text for each in (as_manager, as_inspector) for page in pages}

    store(renamed("maker", "Old", "New"))
    assert notes() == {True}
    key = NameOffer.objects.get().key
    assert "Cranes under both names: 4" in as_manager.get(PAGE).text
    as_manager.post(PAGE, {"distinct": key})
    import_rows([ledger_row(99)])
    assert notes() == {False}
    assert "no longer offered" in as_manager.post(PAGE, {"join": key}, follow=True).text
    as_manager.post(PAGE, {"again": key})
    assert notes() == {True}
    as_manager.post(PAGE, {"join": key})
    assert notes() == {False}


def test_a_rise_that_a_new_name_hid_shows_once_the_names_are_joined():
    def rises():
        return [each for each in signals_for(None) if each.direction == "rising" and each.group]

    draw = random.Random(1).random
    store(
        renamed("equipment_type", "门式起重机", "通用门式起重机", "桥式起重机"),
        cranes=600,
        defects=lambda crane, year: ["cab"] * (draw() < (0.4 if crane % 2 == 0 and year >= 2023 else 0.1)),
    )
    assert rises() == []
    names.join_names([(each.offer.grouping, each.name, each.into) for each in names.proposals()], None)
    [signal] = rises()
    assert (signal.group, signal.since) == ({"equipment_type": "通用门式起重机"}, "2023-01")

    campaign, _is_new = start_campaign(signal, None)
    names.join_names([("equipment_type", "通用门式起重机", "龙门吊")], None)
    current_fleet()
    assert worklist_of(campaign, current_table()).matching == 300
