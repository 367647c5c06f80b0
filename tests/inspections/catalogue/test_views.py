import pytest
from django.core.files.base import ContentFile
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from inspections.catalogue.editing import save_item, stored_fields
from inspections.catalogue.forms import ItemForm
from inspections.catalogue.models import ItemEdit, Settlement, VerdictEdit
from inspections.catalogue.store import current_catalogue
from qizhongjixie.jobs.models import Job
from tests.inspections.catalogue.support import import_findings, phrase, place_of
from tests.pages import save, stamped_form
from tests.support import run_jobs


def url(name, *arguments):
    return reverse(f"catalogue:{name}", args=arguments)


def form_of(key, **changes):
    values = ItemForm.values_of(stored_fields(current_catalogue(), key)) | changes
    return {name: ", ".join(value) if isinstance(value, list) else value for name, value in values.items()}


@pytest.mark.parametrize("language", ["en", "zh-hans"])
def test_everyone_can_read_every_page(as_inspector, language):
    import_findings("<b>Widget</b> gone")
    pages = [url(name) for name in ("items", "verdicts", "trial", "review", "answered", "search")]
    for page in [*pages, url("item", "hook"), phrase("<b>Widget</b> gone").get_absolute_url()]:
        response = as_inspector.get(page, {"page": "x"}, headers={"Accept-Language": language})
        assert response.status_code == 200
        assert "<b>Widget" not in response.text


def test_only_an_administrator_changes_the_catalogue(as_manager):
    pages = [url(name, "hook") for name in ("edit", "retire", "reinstate", "reset")]
    for page in [*pages, url("new"), url("import"), url("verdicts"), url("rematch")]:
        assert as_manager.post(page).status_code == 403


def test_an_inspector_cannot_answer(as_inspector):
    import_findings("V1")
    for name in ("settle", "unsettle"):
        assert as_inspector.post(url(name, phrase("V1").pk), {"answer": "hook"}).status_code == 403


def test_items_are_found_by_synonym_and_clause(as_inspector):
    for search, key in [("手電門", "pendant"), ("b7.6", "zero_position_protection")]:
        sections = as_inspector.get(url("items"), {"search": search}).context["sections"]
        assert [row["item"].key for _, rows in sections for row in rows] == [key]


def test_saving_any_item_as_it_is_changes_nothing(admin):
    for key in current_catalogue().items:
        form = ItemForm(form_of(key))
        assert form.is_valid(), form.errors
        assert form.changes() | {"retired": False} == stored_fields(current_catalogue(), key)


def test_a_moved_item_takes_its_new_sections_clauses(as_admin):
    save(as_admin, url("edit", "brake"), form_of("brake", attribute="components"))
    assert current_catalogue().items["brake"].clauses == {"2008": ("B9.1",), "2016": ("4",), "2023": ("C3.8",)}


def test_the_form_says_why_a_synonym_is_refused(as_admin):
    response = save(as_admin, url("edit", "drum"), form_of("drum", synonyms="吊钩"))
    assert "already belongs to 吊钩" in response.text
    assert not ItemEdit.objects.exists()


def test_an_item_is_added_retired_reinstated_and_deleted(as_admin):
    fields = {"name_zh": "润滑站", "name_en": "Greaser", "attribute": "components", "severity": 1}
    assert as_admin.post(url("new"), fields).url == url("item", "site_greaser")
    as_admin.post(url("retire", "site_greaser"))
    assert "site_greaser" in current_catalogue().retired
    as_admin.post(url("reinstate", "site_greaser"))
    assert "site_greaser" in current_catalogue().items
    assert save(as_admin, url("reset", "site_greaser"), page=url("item", "site_greaser")).url == url("items")
    assert as_admin.get(url("item", "site_greaser")).status_code == 404


def test_an_edit_whose_job_was_lost_is_offered_again(admin, as_admin):
    save_item("hook", {"severity": 3}, admin)
    assert "being read again" in as_admin.get(url("items")).text
    Job.objects.all().delete()
    assert "still read the old way" in as_admin.get(url("items")).text
    as_admin.post(url("rematch"))
    run_jobs()
    assert "still read the old way" not in as_admin.get(url("items")).text


def test_the_import_page_names_bad_rows(as_admin):
    response = as_admin.post(url("import"), {"file": ContentFile(b"key,severity\nhook,3\ndrum,7\n", name="c.csv")})
    assert [row for row, _ in response.context["problems"]] == [3]


def test_imported_verdicts_are_listed_and_mapped(as_admin):
    import_findings("V1", verdict="Conditional")
    assert [row["text"] for row in as_admin.get(url("verdicts")).context["rows"]] == ["Conditional"]
    save(as_admin, url("verdicts"), {"text": "—", "verdict": "pass"})
    assert not VerdictEdit.objects.exists()
    save(as_admin, url("verdicts"), {"text": "Conditional", "verdict": "P1"})
    assert current_catalogue().verdict("conditional") == "P1"


def test_a_trial_shows_each_finding_with_its_item(as_inspector):
    findings = as_inspector.get(url("trial"), {"text": "大车、小车限位失效"}).context["findings"]
    assert [place.item for _, place, *_ in findings] == ["Long-travel limiter", "Trolley limiter"]


def test_a_suggestion_is_taken_and_undone_from_the_queue(as_manager):
    import_findings("缓充器掉了")
    found = phrase("缓充器掉了")
    assert 'value="buffers"' in as_manager.get(url("review")).text
    response = save(
        as_manager,
        url("settle", found.pk),
        {"answer": "buffers", "next": "//elsewhere.example/"},
        page=found.get_absolute_url(),
    )
    assert response.url == url("review")
    assert place_of("缓充器掉了") == ("safety_devices", "buffers", True)
    assert url("unsettle", found.pk) in as_manager.get(url("review")).text
    assert [row["group"].findings for row in as_manager.get(url("answered")).context["rows"]] == [1]
    save(as_manager, url("unsettle", found.pk), page=found.get_absolute_url())
    assert not Settlement.objects.exists()


def test_placed_findings_are_searched_by_words_and_place(as_manager):
    import_findings("吊钩磨损", "滑轮磨损", "主梁无磨损")

    def found(**query):
        return [row["group"].phrase.text for row in as_manager.get(url("search"), query).context["rows"]]

    assert found(search="吊钩") == found(place="hook") == ["吊钩磨损"]
    assert found(place="components") == ["吊钩磨损", "滑轮磨损"]
    assert found(place="no_defect") == ["主梁无磨损"]


def test_a_longer_queue_takes_no_more_queries(as_manager):
    def queries():
        with CaptureQueriesContext(connection) as captured:
            as_manager.get(url("review"))
        return len(captured)

    import_findings("V1", "V2")
    few = queries()
    import_findings(*(f"V{number}" for number in range(60)))
    assert queries() == few


def test_the_queue_says_why_a_finding_waits_and_takes_its_outcome(as_manager):
    import_findings("起升制动器欠可靠", "起升制动器失效（灯泡已更换）")
    page = as_manager.get(url("review")).text
    assert '<span class="tag">欠</span>' in page
    assert "The repair may be of another part." in page
    assert page.count('value="put_right"') == 1
    save(as_manager, url("settle", phrase("起升制动器欠可靠").pk), {"answer": "open"}, page=url("review"))
    save(
        as_manager,
        url("settle", phrase("起升制动器失效（灯泡已更换）").pk),
        {"answer": "put_right"},
        page=url("review"),
    )
    assert "No finding is waiting" in as_manager.get(url("review")).text
    assert [row["place"].rectified for row in as_manager.get(url("answered")).context["rows"]] == [True, False]


def test_each_listed_answer_is_undone_by_itself(manager, as_manager):
    import_findings("Widget reads 3")
    found = phrase("Widget reads 3")
    for answer in ("hook", "put_right"):
        save(as_manager, url("settle", found.pk), {"answer": answer}, page=found.get_absolute_url())
    assert as_manager.get(url("answered")).text.count('name="only_place"') == 1
    save(as_manager, url("unsettle", found.pk), {"only_place": "1"}, page=found.get_absolute_url())
    assert Settlement.objects.get().outcome == "put_right"


def test_a_trial_says_what_would_be_queued(as_inspector):
    assert "Goes to the review queue" in as_inspector.get(url("trial"), {"text": "制动器基本正常"}).text
    assert "Goes to the review queue" not in as_inspector.get(url("trial"), {"text": "制动器正常"}).text


def test_a_refused_meaning_of_a_verdict_stays_in_its_row(as_admin):
    save(as_admin, url("verdicts"), {"text": "Conditional", "verdict": "P1"})
    older = stamped_form(as_admin.get(url("verdicts")), text="Conditional")
    as_admin.post(url("verdicts"), older | {"verdict": "fail"})
    again = stamped_form(as_admin.post(url("verdicts"), older | {"verdict": "P2"}), text="Conditional")
    assert (again["verdict"], current_catalogue().verdict("Conditional")) == ("P2", "fail")
    as_admin.post(url("verdicts"), again)
    assert current_catalogue().verdict("Conditional") == "P2"
