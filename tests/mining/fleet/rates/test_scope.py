from datetime import date, timedelta

import pytest
from django.utils import timezone

from mining.fleet.rates.scope import Scope, ScopeForm, period_days
from mining.fleet.refresh.freshness import current_fleet
from qizhongjixie.accounts.models import User
from tests.mining.fleet.fleet import written
from tests.support import import_rows

ODD_OWNER = "A|B: 100%3A Ltd"


@pytest.fixture
def fleet(db):
    import_rows([written("A", "2024-03-01", owner=ODD_OWNER, 检验员="张三"), written("B", "2025-03-01", owner="Acme")])
    current_fleet()


@pytest.mark.parametrize("period", ["2024", "2024-Q1", "2024-02", "2025-02", "2025-03"])
def test_the_year_before_a_period_is_that_whole_period(period):
    earlier = str(int(period[:4]) - 1) + period[4:]
    assert Scope(*period_days(period)).year_before() == Scope(*period_days(earlier))


def test_a_year_that_is_not_over_is_compared_with_the_same_part():
    today = timezone.localdate()
    before = Scope(*period_days(str(today.year))).year_before()
    assert before.date_from == date(today.year - 1, 1, 1)
    assert timedelta(365) <= today - before.date_to <= timedelta(366)


@pytest.mark.parametrize("days", [(None, None), (None, date(2024, 1, 1)), (date(2023, 1, 1), date(2024, 1, 1))])
def test_a_period_of_more_than_a_year_has_no_year_before(days):
    assert Scope(*days).year_before() is None


@pytest.mark.parametrize(
    "scope",
    [
        Scope(),
        Scope(*period_days("2024-Q3"), {"owner": ODD_OWNER, "inspector": "张三"}),
        Scope(date(2024, 1, 2), date(2024, 12, 31)),
        Scope(date_to=date(2024, 5, 6)),
    ],
)
def test_a_scope_comes_back_from_its_parameters(fleet, scope):
    form = ScopeForm(scope.parameters())
    assert form.is_valid()
    assert form.scope == Scope.from_parameters(scope.parameters()) == scope


def test_a_typed_group_takes_the_records_spelling(fleet):
    form = ScopeForm({"group": "Owner:ＡＣＭＥ"})
    assert form.is_valid()
    assert form.scope.group == {"owner": "Acme"}


@pytest.mark.parametrize(
    "asked",
    [
        {"group": "owner:Nobody"},
        {"group": "colour:red"},
        {"group": "owner"},
        {"period": "2024-13"},
        {"date_from": "0024-01-01"},
        {"date_from": "2024-02-01", "date_to": "2024-01-01"},
    ],
)
def test_what_names_no_part_of_the_records_is_refused(fleet, asked):
    assert not ScopeForm(asked).is_valid()


@pytest.mark.parametrize(("role", "may"), [("inspector", False), ("manager", True)])
def test_only_those_who_oversee_can_choose_an_inspector(fleet, role, may):
    user = User(role=role)
    assert ScopeForm({"group": "Inspector:张三"}, user=user).is_valid() == may
    assert ("张三" in str(ScopeForm(user=user)["group"])) == may
