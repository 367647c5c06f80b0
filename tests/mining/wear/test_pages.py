import pytest
from django.template import Context, Template
from django.urls import reverse

from inspections.measurements.models import Measurement
from mining.fleet.links import item_url
from tests.mining.fleet.fleet import downloaded, open_items
from tests.mining.wear.measuring import lines, measure, monthly, value
from tests.pages import save, stamp_on, stamped_form
from tests.support import import_rows

pytestmark = pytest.mark.django_db
MARKUP = "<b>gap</b>"


@pytest.fixture
def fleet():
    measure(
        *monthly(20, 19.8, 19.6, 19.4),
        value("2024-01-01", 18, crane="C2"),
        value("2024-01-01", 7, MARKUP, "C3"),
        value(None, 1, "earth_resistance", "C4"),
        value("2024-01-01", 17, crane=""),
    )
    return lines()


def saved(client, path, **fields):
    return save(client, path, {"is_share": "value"} | fields)


def test_a_site_without_measurements_says_how_to_get_some(as_inspector):
    assert "Upload measurements" in as_inspector.get(reverse("wear:list")).text
    assert "5% below nominal" in as_inspector.get(reverse("wear:limits")).text


@pytest.mark.parametrize("language", ["en", "zh-hans"])
def test_every_page_opens_and_keeps_users_text_as_text(as_admin, fleet, language):
    paths = [reverse("wear:list"), reverse("wear:limits"), *(line.get_absolute_url() for line in fleet)]
    for path in (*paths, *(reverse("wear:limit", args=[line.quantity_key]) for line in fleet)):
        page = as_admin.get(path, headers={"accept-language": language})
        assert page.status_code == 200
        assert MARKUP not in page.text


@pytest.mark.parametrize(
    ("query", "codes"),
    [
        ({}, ["C2", "C1", "C3", "C4"]),
        ({"show": "over"}, ["C2"]),
        ({"show": "near"}, ["C1"]),
        ({"show": "no_limit"}, ["C3"]),
        ({"quantity": "rope_diameter", "search": "c2"}, ["C2"]),
    ],
)
def test_the_list_its_download_and_the_api_agree(as_inspector, fleet, query, codes):
    assert [line.code for line in as_inspector.get(reverse("wear:list"), query).context["page"]] == codes
    rows = downloaded(as_inspector.get(reverse("wear:list"), query | {"format": "csv"}))
    assert [row["Equipment code"] for row in rows] == codes
    assert [
        row["equipment_code"] for row in as_inspector.get(reverse("api:wear-list"), query).json()["results"]
    ] == codes


def test_a_value_that_names_no_crane_is_pointed_to_and_judged_on_its_record(as_inspector, fleet):
    assert "name no crane" in as_inspector.get(reverse("wear:list")).text
    record = Measurement.objects.get(value=17).inspection
    shown = Template("{% load wear %}{% record_measurements record %}").render(Context({"record": record}))
    assert "Over its limit" in shown


def test_an_administrator_gives_a_users_quantity_its_limit(as_admin, as_manager, fleet):
    path = reverse("wear:limit", args=[fleet[2].quantity_key])
    assert as_manager.get(path).status_code == 403
    assert "Say whether" in saved(as_admin, path, limit=5).text
    assert saved(as_admin, path, limit=5, direction=1).status_code == 302
    assert [code for code, _ in open_items()] == ["C2", "C3"]


def test_a_form_that_another_edit_has_overtaken_is_refused(as_admin, fleet):
    path = fleet[0].get_absolute_url()
    seen = stamp_on(as_admin.get(path))
    assert saved(as_admin, path, limit=19.5).status_code == 302
    assert "Nothing was saved" in as_admin.post(path, seen | {"limit": 18, "is_share": "value"}).text
    assert saved(as_admin, path, limit=4, is_share="share").status_code == 302
    assert lines()[0].limit == 19.2


def test_the_api_reads_and_sets_limits(as_admin, fleet):
    def put(name, keys, **body):
        return as_admin.put(reverse(name, args=keys), body, content_type="application/json")

    keys = [fleet[0].crane_id, fleet[0].subject]
    series = as_admin.get(reverse("api:wear-series", args=keys)).json()
    assert [each["value"] for each in series["values"]] == [20, 19.8, 19.6, 19.4]
    assert put("api:wear-series-limit", keys, limit=19.5, stamp=series["stamp"]).json()["wear"]["state"] == "over"
    assert put("api:wear-series-limit", keys, limit=18, stamp=series["stamp"]).status_code == 400

    [earth] = [
        each for each in as_admin.get(reverse("api:wear-limits")).json() if each["quantity"] == "earth_resistance"
    ]
    assert put("api:wear-limit", [earth["key"]], limit=0.5, stamp=earth["stamp"]).json()["in_force"]["limit"] == 0.5
    assert ("C4", "earthing") in open_items()
    assert as_admin.get(reverse("api:wear-series", args=[keys[0], 10**30])).status_code == 404


def test_a_part_links_to_its_item_once_an_inspection_has_found_it(as_inspector, fleet):
    page = next(line for line in fleet if line.item == "wire_rope").get_absolute_url()
    assert item_url("wire_rope") not in as_inspector.get(page).text
    import_rows(
        [{"report_no": "R1", "date": "2024-03-15", "findings": "钢丝绳断丝", "verdict": "P1"}], name="found.csv"
    )
    lines()
    assert item_url("wire_rope") in as_inspector.get(page).text


def test_a_second_save_never_joins_one_persons_number_to_anothers_unit(as_admin, fleet):
    path = fleet[0].get_absolute_url()
    saved(as_admin, path, limit=7, is_share="share")
    older = stamped_form(as_admin.get(path))
    saved(as_admin, path, limit=19.5)
    again = stamped_form(as_admin.post(path, older | {"limit": "4"}))
    assert (again["limit"], again["is_share"]) == ("4", "share")
