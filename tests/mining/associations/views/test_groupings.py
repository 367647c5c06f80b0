"""Kept groupings in datasets, rule checks and comparisons."""

import csv
from itertools import product

import pytest
from django.urls import reverse
from django.utils.html import escape

from mining.associations.comparing import compare
from mining.fleet.links import group_url, item_url
from mining.preprocessing.forms import OptionsForm
from mining.preprocessing.models import Dataset
from mining.preprocessing.options import Options
from tests.api.conftest import Program, error_of
from tests.mining.associations.ledgers import downloaded, mined, text_of
from tests.support import import_rows, ledger_row, run_jobs

GROUPS = {"District": ("East", "West"), "inspector": ("Ann; Bo", "Cy")}


def import_mixture(grouping="District"):
    """Cab and track defects are unrelated, and found in 80% of the first group and 10% of the second."""
    [other] = set(GROUPS) - {grouping}
    cells = list(product(zip(GROUPS[grouping], (8, 1), strict=True), GROUPS[other], range(10), range(10)))
    rows = [
        ledger_row(n, *["cab"] * (cab < rate), *["track"] * (track < rate), **{grouping: group, other: beside})
        for n, ((group, rate), beside, cab, track) in enumerate(cells)
    ]
    import_rows(rows)


def rows_of(client, url):
    return list(csv.DictReader(downloaded(client, url, format="csv").decode("utf-8-sig").splitlines()))


@pytest.mark.parametrize("grouping", GROUPS)
def test_a_rule_that_is_only_a_product_of_mixing_is_not_trusted(db, grouping):
    import_mixture(grouping)
    rule = mined().rules.first()
    assert rule.standing == "mixed"
    assert rule.within_groups == dict.fromkeys([*GROUPS, "year"], "holds") | {grouping: "vanishes"}


def test_a_rules_page_breaks_it_down_and_shows_inspectors_to_overseers_only(as_manager, as_inspector):
    import_mixture("inspector")
    url = mined().rules.get(consequent="track").get_absolute_url()
    response = as_manager.get(url)
    groups = {check["grouping"]: dict(check["groups"]) for check in response.context["checks"]}
    assert groups["inspector"] == {"Ann": (128, 160, 160, 200), "Bo": (128, 160, 160, 200), "Cy": (2, 20, 20, 200)}
    for link in (group_url("inspector", "Ann"), group_url("District", "East"), item_url("track")):
        assert f'href="{escape(link)}"' in response.text
    page = text_of(as_inspector, url)
    assert ("East" in page, "Here: Inspector." in page, "Ann" in page) == (True, True, False)


def test_the_page_and_the_api_make_the_same_dataset_of_a_group(manager, as_manager):
    import_mixture()
    [field] = [name for name, grouping in OptionsForm(None, Options()).groupings.items() if grouping == "District"]
    defaults = {"duplicates": "exact", "missing": "keep", "verdicts": "all"}
    as_manager.post(reverse("preprocessing:new"), defaults | {field: "East"})
    run_jobs()
    program = Program(manager)
    made = program.result(program.post("datasets/", {"groups": {"District": ["East"]}}))
    assert (made["id"], made["inspections"], made["defective"]["cab"]) == (Dataset.objects.get().pk, 200, 160)
    assert made["coverage"] == "District: East"
    for unknown in ({"District": ["North"]}, {"Ward": ["East"]}):
        assert "Not found" in error_of(program.post("datasets/", {"groups": unknown}))["message"]


def test_a_crane_whose_district_only_the_register_gives_is_in_that_district(db):
    import_rows([ledger_row(1, "cab"), ledger_row(2)])
    register = [{"equipment_code": f"C{n}", "District": name} for n, name in ((1, "East"), (2, "West"))]
    import_rows(register, name="register.csv", kind="register")
    dataset = mined(Options(groups={"District": ["East"]})).dataset
    assert (dataset.inspections, dataset.defective["cab"]) == (1, 1)


def test_a_dataset_of_an_inspector_has_their_teams_inspections_and_is_for_overseers(inspector, as_inspector):
    import_mixture()
    whole, run = mined(), mined(Options(groups={"inspector": ["Bo"]}))
    assert run.dataset.inspections == 200
    for made in (run.dataset, run, run.rules.first()):
        assert as_inspector.get(made.get_absolute_url()).status_code == 403
    for name in ("preprocessing:list", "associations:list"):
        assert "Inspector: Bo" not in text_of(as_inspector, reverse(name))
    program = Program(inspector)
    assert [len(program.rows(path)) for path in ("datasets/", "association-runs/")] == [1, 1]
    assert program.read(f"datasets/{whole.dataset_id}/")["inspections"] == 400
    for path in ("", "boolean/", "items/"):
        error_of(program.get(f"datasets/{run.dataset_id}/{path}"), 403)
    for path in ("", "rules/"):
        error_of(program.get(f"association-runs/{run.pk}/{path}"), 403)


def test_downloads_have_each_inspections_groups(as_manager, as_inspector):
    import_mixture()
    run = mined()
    urls = [reverse(f"preprocessing:{name}", args=[run.dataset_id]) for name in ("boolean", "categorical")]
    for url in (*urls, reverse("associations:rule_download", args=[run.pk, 1])):
        for row in rows_of(as_manager, url):
            number = int(next(iter(row.values()))[1:])
            assert row["District"] == GROUPS["District"][number // 200]
            assert row["inspector"] == GROUPS["inspector"][number // 100 % 2]
        assert GROUPS.keys() & rows_of(as_inspector, url)[0].keys() == {"District"}
    assert (
        rows_of(as_manager, reverse("associations:download", args=[run.pk]))[0]["Within each “District”"] == "Vanishes"
    )


def test_a_group_is_compared_with_the_rest_and_inspectors_by_overseers_only(as_manager, as_inspector):
    import_mixture()
    run = mined()
    url = reverse("associations:compare", args=[run.pk])
    results = []
    for by, name in (("District", "East"), ("inspector", "Ann")):
        as_manager.post(f"{url}?by=kept:{by}", {"second": name})
        results.append(run_jobs().result_url)
    assert list(run.comparisons.values_list("first_inspections", "second_inspections")) == [(200, 200)] * 2
    assert "Ann compared with All the others" in text_of(as_manager, results[1])
    assert [as_inspector.get(result).status_code for result in results] == [200, 404]
    assert "Ann" not in text_of(as_inspector, url, by="kept:inspector")


def test_what_two_inspectors_signed_together_is_on_neither_side(db):
    import_rows([ledger_row(n, inspector=team) for n, team in enumerate(["Ann", "Ann; Bo", "Bo", "Bo; Cy"])])
    comparison = compare(mined(), "kept:inspector", "Ann", "Bo")
    assert (comparison.first_inspections, comparison.second_inspections) == (1, 2)
