"""No file and no sentence passes off figures that are behind as current."""

import io
import re
from pathlib import Path

import openpyxl
import pytest
from django.urls import reverse
from django.utils import timezone
from docx import Document

import mining
from inspections.models import RecordsState, changing_records
from mining.analysis.updating import analyse_fleet
from mining.fleet.models import FleetState
from mining.fleet.refresh import freshness
from mining.fleet.refresh.freshness import current_fleet
from mining.fleet.refresh.full import refresh_fleet
from mining.preprocessing.models import Dataset
from mining.reliability.models import Summary
from mining.signals.models import LastSearch
from tests.api.conftest import Program
from tests.mining.fleet.fleet import ROPE, crane, downloaded, written
from tests.mining.reliability.logs import stop
from tests.populated import addresses, body_of, make_people, populate
from tests.support import import_rows

pytestmark = pytest.mark.django_db
APPS = ("fleet", "forecast", "reliability", "wear", "signals")
OF_RECORDS = {"fleet:defects", "fleet:groups", "fleet:segments", "fleet:inspections", "wear:list"}
OF_RECORDS |= {"signals:detail", "signals:campaign"}
OF_MODELS = {"fleet:cranes", "forecast:next"}
OF_MODELS |= {f"reliability:{name}" for name in ("groups", "cranes", "risks", "repeats", "precursor")}
OF_SEARCH = {"signals:list", "signals:inspectors"}
NOT_YET = "Not known yet"


@pytest.fixture
def large(monkeypatch):
    monkeypatch.setattr(freshness, "SMALL_FLEET", 0)
    import_rows([written("A", "2023-05-01", ROPE, owner="Acme"), written("B", "2023-06-01", owner="Other")])
    refresh_fleet()


def minute(time):
    return f"{timezone.localtime(time):%Y-%m-%d %H:%M}"


def report_text(user):
    response = Program(user).get("documents/report/?file=docx&language=en&at_once=true")
    return " ".join(paragraph.text for paragraph in Document(io.BytesIO(body_of(response))).paragraphs)


def test_a_download_of_a_dataset_or_its_rules_or_trees_says_when_the_records_have_changed(client):
    people = make_people()
    client.force_login(people["admin"])
    pages = addresses(populate(people))
    names = ["preprocessing:boolean", "preprocessing:categorical"]
    names += [f"associations:{name}" for name in ("download", "rule_download", "comparison_download")]
    names += [f"trees:{name}" for name in ("rules", "accuracy", "leaf", "unusual")]

    def marked():
        return [name for name in names if b"have changed since" in body_of(client.get(pages[name], {"format": "csv"}))]

    Dataset.objects.update(records_version=RecordsState.now().version)
    assert marked() == []
    with changing_records():
        pass
    assert marked() == names


def test_every_download_is_current_or_dated_or_refused(client, monkeypatch):
    people = make_people()
    client.force_login(people["admin"])
    pages = {name: url for name, url in addresses(populate(people)).items() if name.split(":")[0] in APPS}

    def files(kind="csv"):
        answers = {name: client.get(url, {"format": kind}) for name, url in pages.items()}
        return {name: body_of(each) for name, each in answers.items() if "Content-Disposition" in each}

    def dated(time):
        return {name for name, body in files().items() if f"{minute(time)}, before the latest".encode() in body}

    pages = {name: pages[name] for name in files()}
    assert set(pages) == OF_RECORDS | OF_MODELS | OF_SEARCH
    assert not any(b"before the latest" in body for body in files().values())

    monkeypatch.setattr(freshness, "SMALL_FLEET", 0)
    LastSearch.objects.update(refreshed_at="2024-01-02T03:04Z")
    with changing_records(saying_what=True):
        pass
    assert dated(FleetState.now().modelled_at) == OF_MODELS
    assert dated(LastSearch.now().refreshed_at) == OF_SEARCH
    headings, first, *_ = openpyxl.load_workbook(io.BytesIO(files("xlsx")["reliability:cranes"])).active.values
    assert ("before the latest" in headings[-1], first[-1]) == (True, minute(FleetState.now().modelled_at))
    assert minute(FleetState.now().modelled_at) in client.get(reverse("forecast:checklist")).text

    with changing_records():
        pass
    asked = [f"{url}?format={kind}" for url in pages.values() for kind in ("csv", "xlsx")]
    asked += [reverse("forecast:checklist"), reverse("documents:reports") + "?file=docx"]
    for url in asked:
        refused = client.get(url)
        assert refused.status_code == 409, url
        assert ("cannot be downloaded or printed" in refused.text, "See the progress" in refused.text) == (True, True)
    analyse_fleet()
    assert client.get(reverse("forecast:checklist")).status_code == 200
    assert downloaded(client.get(reverse("fleet:defects"), {"format": "csv"}))


def test_no_view_of_the_fleet_makes_a_file_by_itself():
    sources = (path for app in APPS for path in (Path(mining.__file__).parent / app).rglob("*.py"))
    assert [path.name for path in sources if re.search(r"\btable_response\(", path.read_text("utf-8"))] == [
        "responses.py"
    ]


def test_breakdowns_that_wait_for_the_models_are_not_denied(large, admin, as_admin):
    def page(name="reliability:overview"):
        return as_admin.get(reverse(name)).text

    import_rows([written("B", "2023-07-01", owner="Other")])
    assert "No breakdown is stored" in page()
    assert "The records point to no item" not in page("forecast:checklist")

    import_rows([stop("A", f"2023-{month}-22") for month in ("02", "05", "08")])
    assert ("No breakdown is stored" in page(), "Breakdowns stored: 3" in page()) == (False, True)
    assert NOT_YET in report_text(admin)
    refresh_fleet()
    current = {
        reverse("reliability:overview"): ["No finding or breakdown was followed"],
        reverse("fleet:look_alikes"): ["No two codes wait"],
        crane("B").get_absolute_url(): ["No breakdown log covers"],
        reverse("reliability:repeats"): ["There is no such case"],
    }
    assert all(words in as_admin.get(url).text for url, said in current.items() for words in said)
    assert "to 2023-08-22" in report_text(admin)

    import_rows([stop("B", "2023-08-29")])
    assert not current_fleet().is_out_of_date
    assert [words for url, said in current.items() for words in said if words in as_admin.get(url).text] == []
    for name in ("reliability:overview", "reliability:repeats", "forecast:backtest"):
        assert ("have the latest records" in page(name), "These figures are of" in page(name)) == (False, True)
    assert "These figures are of" in as_admin.get(crane("A").get_absolute_url()).text
    assert "2023-08-22" not in report_text(admin)


def test_a_page_of_models_gives_their_own_time_behind_a_large_change(large, as_admin):
    FleetState.objects.update(modelled_at="2024-01-02T03:04Z")
    with changing_records():
        pass
    page = as_admin.get(reverse("forecast:backtest")).text
    polled = as_admin.get(re.search(r'hx-get="([^"]+freshness[^"]*)"', page)[1]).text
    assert all(minute(FleetState.now().modelled_at) in text for text in (page, polled))


def test_the_report_owns_to_a_breakdown_outside_the_logs(admin):
    import_rows([stop("A", "2023-08-10"), stop("A", "2023-08-22"), stop("", "2023-08-29")])
    text = report_text(admin)
    assert str(Summary.objects.get().last_date) == "2023-08-22"
    assert "dated outside that time: 1." in text


def test_the_api_and_the_download_agree_on_hazards_that_are_not_known(admin, as_admin):
    import_rows([written("A", "2023-05-01", verdict="fail"), written("B", "2023-06-01")])
    cranes = Program(admin).read("equipment/")["results"]
    assert [(each["open_hazards"], each["known_open_hazards"]) for each in cranes] == [(0, None), (0, 0)]
    rows = downloaded(as_admin.get(reverse("fleet:cranes"), {"format": "csv"}))
    assert [row["Open major hazards"] for row in rows] == ["Not known", "0"]


def test_an_unknown_group_has_no_records_and_its_figures_are_refused(large, admin):
    assert Program(admin).read("inspections/?group=owner:Nobody")["results"] == []
    assert Program(admin).get("inspections/?group=Nothing:East").status_code == 400
    assert Program(admin).get("defects/?group=owner:Nobody").status_code == 400
