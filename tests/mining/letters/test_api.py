import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from mining.letters import sheet
from tests.mining.fleet.fleet import open_defects
from tests.mining.letters.owners import ACME, HOOK, filled_in, fleet
from tests.populated import body_of
from tests.support import run_jobs

pytestmark = pytest.mark.django_db

API = "/api/v1/"
JSON = "application/json"


def test_a_program_goes_from_letters_to_closed_defects(as_manager):
    fleet()
    preview = as_manager.get(f"{API}letter-batches/preview/", {"group": f"owner:{ACME}"}).json()
    assert (preview["letters"], preview["defects"], preview["hazards"]) == (1, 3, 1)
    asked = {"issuer": "Institute", "group": f"owner:{ACME}", "stamp": preview["stamp"]}
    batch = as_manager.post(f"{API}letter-batches/", asked, JSON).json()
    run_jobs()
    assert as_manager.get(batch["job"]).json()["result"] == batch["url"]
    assert body_of(as_manager.get(f"{batch['url']}print/")).startswith(b"%PDF")

    [letter] = as_manager.get(f"{batch['url']}letters/").json()["results"]
    blank = body_of(as_manager.get(f"{API}letters/{letter['id']}/file/?format=xlsx"))
    file = SimpleUploadedFile("reply.xlsx", filled_in(blank, {HOOK: {sheet.STATUS: "No"}}))
    address = as_manager.post(f"{API}replies/", {"files": file}).json()["url"]
    run_jobs()
    reply = as_manager.get(address).json()
    assert reply["counts"] == {"will_close": 2, "stays_open": 1, "already_closed": 0, "not_understood": 0, "held": 0}
    assert as_manager.post(f"{address}close/", {"stamp": reply["stamp"]}, JSON).json()["defect_count"] == 2
    assert as_manager.get(batch["url"]).json()["progress"] == {"closed": 2, "open": 1, "changed": 0, "open_hazards": 0}
    lines = as_manager.get(f"{API}letters/{letter['id']}/defects/").json()["results"]
    assert [line["wording"] for line in lines if line["state"] == "open"] == [HOOK]


def test_listed_defects_are_closed_once_and_undone_together(as_manager):
    fleet()
    listed = as_manager.get(f"{API}defects/").json()["results"]
    defects = [{name: row[name] for name in ("inspection", "phrase")} for row in listed]
    asked = {"defects": defects, "closed_on": "2024-06-01", "person": "Li"}
    closing = as_manager.post(f"{API}closings/", asked, JSON).json()
    assert open_defects() == []
    again = as_manager.post(f"{API}closings/", asked, JSON)
    assert again.status_code >= 400
    assert "closed already" in again.text
    assert as_manager.delete(closing["url"]).status_code == 204
    assert len(open_defects()) == 5
    assert {each["is_in_force"] for each in as_manager.get(closing["url"]).json()["defects"]} == {False}


@pytest.mark.parametrize(
    "wrong", [{"reply_by": "2001-01-01"}, {"group": "owner:Nobody"}, {"isuer": "x"}, {"period": "May"}]
)
def test_a_wrong_request_names_its_field(as_manager, wrong):
    fleet()
    response = as_manager.post(reverse("api:letters-list"), {"issuer": "Institute"} | wrong, JSON)
    assert response.status_code == 400
    assert next(iter(wrong)) in response.text
