import pytest
from django.urls import reverse

from mining.associations.models import Comparison
from mining.fleet.links import group_url
from tests.mining.associations.ledgers import downloaded, mined, text_of
from tests.support import import_rows, ledger_row, run_jobs

YEARS = {"first_from": "2023-01-01", "first_to": "2023-12-31", "second_from": "2024-01-01", "second_to": "2024-12-31"}


@pytest.fixture
def changed(db):
    """Track defects come with a failed test in 2023, and with a cab defect in 2024."""
    rows = [
        ledger_row(
            n, *["track", effect] * (n % 5 == 0), date=f"{year}-12-31", owner=f"Works {n % 3}", report_no=f"{year}-{n}"
        )
        for year, effect in [(2023, "operation_test"), (2024, "cab")]
        for n in range(150)
    ]
    import_rows(rows)
    return mined()


def ask(client, run, by, sides):
    return client.post(f"{reverse('associations:compare', args=[run.pk])}?by={by}", sides)


def test_two_periods_show_which_rules_are_new_and_gone(changed, as_manager, as_inspector):
    ask(as_manager, changed, "period", YEARS)
    address = run_jobs().result_url
    rows = {row.name: row for row in as_inspector.get(address).context["page"]}
    assert (rows["Track → Cab"].change, rows["Track → Operation test"].change) == ("new", "gone")
    assert rows["Track → Cab"].tallies == [(0, 30, 0, 150), (30, 30, 30, 150)]
    assert "Track → Cab,New,0,30,0,150,30,30,30,150" in downloaded(as_inspector, f"{address}download/").decode()
    assert address in text_of(as_inspector, reverse("associations:compare", args=[changed.pk]))


def test_an_owner_that_is_like_the_others_shows_no_change(changed, as_manager):
    for _ in range(2):
        ask(as_manager, changed, "owner", {"first": "", "second": "Works 0"})
        page = text_of(as_manager, run_jobs().result_url)
    assert "No rule is new or gone" in page
    assert group_url("owner", "Works 0") in page
    assert changed.rules.get(antecedents="|cab|").get_absolute_url() in page
    assert list(Comparison.objects.values_list("first_inspections", "second_inspections")) == [(200, 100)]


@pytest.mark.parametrize(
    ("by", "sides", "message"),
    [
        ("period", YEARS | {"second_from": "2023-12-31"}, "must not overlap"),
        ("period", YEARS | {"first_to": "2022-01-01"}, "cannot end before"),
        ("owner", {"first": "Works 1", "second": "Works 1"}, "two different"),
    ],
)
def test_sides_that_make_no_sense_get_a_message(changed, as_manager, by, sides, message):
    assert message in ask(as_manager, changed, by, sides).text


def test_a_period_without_inspections_is_refused(changed, as_manager):
    ask(as_manager, changed, "period", YEARS | {"second_to": "2024-06-30"})
    assert "no inspections" in run_jobs(may_fail=True).error["template"]


def test_an_inspector_cannot_start_a_comparison(changed, as_inspector):
    assert ask(as_inspector, changed, "period", YEARS).status_code == 403
