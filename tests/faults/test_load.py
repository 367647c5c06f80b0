from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import contextmanager

import lxml.html

from qizhongjixie.database.lock_waits import MOST_WAITING
from tests.connections import ask, connect, idle_browsers
from tests.faults.people import Person, new_rows
from tests.faults.stages import NAMES
from tests.faults.traps import WRITTEN
from tests.faults.work import Import

CHANGES = 2 * MOST_WAITING


def test_the_site_answers_beside_200_idle_browsers(embedded):
    with idle_browsers(embedded.web.url, 200, "/health/") as held, connect(embedded.web.url) as newcomer:
        assert ask(newcomer, "/health/") == ask(held[0], "/health/") == b"ok\n"


def form_of(page):
    return dict(lxml.html.fromstring(page).xpath("//main//form[@method='post']")[0].form_values())


@contextmanager
def withdrawals_behind_an_import(stage, upload):
    """Of each of the upload's records, through the API. It goes on once one is refused, and so the queue is full."""
    records = [pk for (pk,) in stage.query(f"SELECT id FROM xcjy_data WHERE upload_id = {upload}")]
    work = Import(stage)
    trap = stage.trap(work.task, WRITTEN)
    job = work.start()
    trap.caught()
    with ThreadPoolExecutor(len(records)) as pool:
        sent = [pool.submit(stage.person.send, f"/api/v1/inspections/{pk}/withdraw/") for pk in records]
        try:
            refusal = next(as_completed(sent, timeout=120)).result()
            assert (refusal.status_code, refusal.json()["error"]["code"]) == (503, "busy")
            assert refusal.headers["Retry-After"] == "10"
            yield sent
        finally:
            trap.open()
    assert stage.outcome(job) == ("done", "")


def test_pages_answer_however_many_changes_wait_and_each_change_is_stored_or_told_that_it_was_not(stage):
    rows, [row] = new_rows(CHANGES), new_rows(1)
    upload, other = stage.imported(rows), stage.imported([row])
    path = f"/uploads/correct/{stage.value(f'SELECT id FROM xcjy_data WHERE upload_id = {other}')}/"
    typed = form_of(stage.person.get(path)) | {"owner": '<起重> "&" Co'}

    with withdrawals_behind_an_import(stage, upload) as sent:
        for page in ("/inspections/", "/uploads/", "/jobs/", "/health/"):
            stage.person.get(page)
        assert stage.person.send("/language/", {"language": "en"}).status_code == 302
        refused = stage.person.send(path, typed)
        if "DATABASE_URL" in stage.variables:
            # On MySQL only changes to the records wait.
            Person(stage.web.url, NAMES[1])

    statuses = [each.result().status_code for each in sent]
    assert set(statuses) == {200, 503}
    assert statuses.count(200) >= MOST_WAITING
    assert stage.versions(rows) == (CHANGES, statuses.count(503))

    assert (refused.status_code, stage.versions([row])) == (503, (1, 1))
    assert form_of(refused.text) == typed
    stage.person.post(path, typed)
    assert stage.versions([row]) == (2, 1)


def test_a_change_that_waits_when_the_server_is_stopped_is_stored_and_answered(embedded):
    rows = new_rows(1)
    record = embedded.value(f"SELECT id FROM xcjy_data WHERE upload_id = {embedded.imported(rows)}")
    work = Import(embedded)
    trap = embedded.trap(work.task, WRITTEN)
    job = work.start()
    trap.caught()
    cookies = embedded.person.session.cookies
    headers = {"Cookie": "; ".join(map("=".join, cookies.items())), "X-CSRFToken": cookies["csrftoken"]}

    with connect(embedded.web.url) as connection:
        connection.request("POST", f"/api/v1/inspections/{record}/withdraw/", headers=headers)
        # Once a later request is answered, the server has read this one.
        embedded.person.get("/health/")
        embedded.server.terminate()
        assert connection.getresponse().status == 200

    embedded.server.wait()
    assert embedded.versions(rows) == (1, 0)
    embedded.restart()
    assert embedded.outcome(job) == ("done", "")
