"""Two defects that only share a crane's age, or a year, make no trusted rule."""

import csv
from dataclasses import replace

import numpy as np
import pytest
from django.urls import reverse

from mining.associations.options import Settings
from mining.associations.search import Search
from mining.engine.trust.outcomes import Rule, Standing
from tests.mining.associations.ledgers import downloaded, mined, text_of
from tests.support import import_rows, ledger_row

CRANES = 1200


def import_fleet(cause):
    """Cab and track defects are unrelated, but both grow with `cause`. A failed test really follows a structure's."""
    random = np.random.default_rng(1)
    ages, years = random.integers(0, 40, CRANES), random.integers(2018, 2024, CRANES)
    rate = ages / 42 if cause == "age" else np.where(years < 2021, 0.1, 0.8)
    found = {name: random.random(CRANES) < rate for name in ("cab", "track")}
    found["structure"] = random.random(CRANES) < rate / 2
    found["operation_test"] = random.random(CRANES) < np.where(found["structure"], 0.8, 0.1)
    import_rows(
        [
            ledger_row(n, *(name for name in found if found[name][n]), date=f"{year}-06-01")
            for n, year in enumerate(years)
        ]
    )
    register = [{"equipment_code": f"C{n}", "manufacture_date": f"{made}-01-01"} for n, made in enumerate(years - ages)]
    import_rows(register, name="register.csv", kind="register")


@pytest.mark.parametrize(
    ("cause", "other", "english", "chinese"),
    [("age", "year", "Age when inspected", "检验时的机龄"), ("year", "age", "Year", "年份")],
)
def test_the_shared_cause_is_named_and_a_real_rule_stays(as_manager, cause, other, english, chinese):
    import_fleet(cause)
    run = mined(max_len=2)
    rule = run.rules.get(antecedents="|cab|", consequent="track")
    assert (rule.standing, rule.within_groups) == ("mixed", {cause: "vanishes", other: "holds"})
    assert set(run.rules.filter(standing="trusted").values_list("antecedents", "consequent")) == {
        ("|structure|", "operation_test"),
        ("|operation_test|", "structure"),
    }
    assert f"Here: {english}." in text_of(as_manager, rule.get_absolute_url())
    table = downloaded(as_manager, reverse("associations:download", args=[run.pk]), format="csv").decode("utf-8-sig")
    assert list(csv.DictReader(table.splitlines()))[rule.number - 1][f"Within each “{english}”"] == "Vanishes"
    page = as_manager.get(rule.get_absolute_url(), headers={"accept-language": "zh-hans"})
    assert f"：{chinese}。</strong>" in page.text


def test_a_dataset_stored_without_ages_is_still_tested_by_year(db):
    import_fleet("year")
    tables = replace(mined(max_len=2).dataset.tables(), ages=np.empty(0, np.int8))
    search = Search(tables, Settings.checked("attribute", 0.05, 0.6, 2, (), ()))
    rule = Rule((search.keys.index("cab"),), search.keys.index("track"))
    judgement = search.judge([rule])(rule)
    assert (judgement.standing, judgement.within) == (Standing.MIXED, {"year": "vanishes"})
