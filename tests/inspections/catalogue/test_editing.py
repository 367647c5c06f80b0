import pytest

from inspections.catalogue import rematching
from inspections.catalogue.editing import map_verdict, reset_item, save_item
from inspections.catalogue.models import ItemEdit, PendingEdit, VerdictEdit
from inspections.catalogue.review.decisions import settle
from inspections.catalogue.store import current_catalogue, current_matcher
from inspections.language.catalogue import shipped_catalogue
from inspections.models import Inspection, RecordsState
from qizhongjixie.accounts.models import AuditEvent
from qizhongjixie.messages import Refusal
from tests.inspections.catalogue.support import import_findings, phrase, place_of
from tests.support import run_jobs

pytestmark = pytest.mark.django_db

GREASER = {
    "attribute": "components",
    "name_zh": "润滑站",
    "name_en": "Greaser",
    "severity": 1,
    "major_hazard": False,
    "synonyms": ["黄油枪"],
    "clauses": {},
}


def test_a_new_item_places_stored_and_later_findings(admin):
    import_findings("黄油枪丢失")
    key = save_item(None, GREASER, admin)
    assert PendingEdit.objects.exists()
    run_jobs()
    import_findings("Greaser empty")
    assert place_of("黄油枪丢失") == place_of("Greaser empty") == ("components", key, True)
    assert not PendingEdit.objects.exists()


def test_an_edit_keeps_only_what_differs_and_is_audited(admin):
    version = RecordsState.now().version
    save_item("hook", {"severity": 3, "name_en": "Hook"}, admin)
    assert ItemEdit.objects.get().changes == {"severity": 3}
    event = AuditEvent.objects.get(action="catalogue.edit")
    assert (event.user, event.before, event.after) == (admin, {"severity": 2}, {"severity": 3})
    assert RecordsState.now().version > version


def test_a_reset_brings_back_the_shipped_item(admin):
    save_item("hook", {"synonyms": [], "retired": True}, admin)
    reset_item("hook", admin)
    assert not ItemEdit.objects.exists()
    assert current_catalogue() == shipped_catalogue()


def test_a_removed_synonym_no_longer_leads_to_the_item(admin):
    save_item("signals", {"synonyms": ["喇叭"]}, admin)
    assert [current_matcher().match(text).item for text in ("喇叭不响", "Klaxon dead")] == ["signals", ""]


def test_a_moved_item_takes_its_findings_and_answers_along(admin):
    import_findings("栏杆损坏", "那个东西坏了")
    settle(phrase("那个东西坏了"), "walkways", admin)
    save_item("walkways", {"attribute": "environment"}, admin)
    run_jobs()
    import_findings("那个东西坏了！")
    for text in ("栏杆损坏", "那个东西坏了", "那个东西坏了！"):
        assert place_of(text) == ("environment", "walkways", True)


def test_retiring_an_item_hides_no_defect(admin):
    import_findings("端梁缓冲器缺失", "大车制动器失效")
    for key in ("buffers", "long_travel_brake"):
        save_item(key, {"retired": True}, admin)
    run_jobs()
    assert place_of("端梁缓冲器缺失") == ("safety_devices", "", True)
    assert place_of("大车制动器失效") == ("safety_devices", "brake", True)


def test_an_edit_never_overrules_a_person(admin):
    import_findings("黄油枪丢失")
    settle(phrase("黄油枪丢失"), "environment", admin)
    save_item(None, GREASER, admin)
    run_jobs()
    assert place_of("黄油枪丢失") == ("environment", "", True)


def test_an_edit_during_the_job_is_not_lost(admin, monkeypatch):
    import_findings("黄油枪丢失")
    edits, changed_matches = [GREASER], rematching.changed_matches

    def edited_meanwhile(*arguments):
        matches = changed_matches(*arguments)
        if edits:
            save_item(None, edits.pop(), admin)
        return matches

    monkeypatch.setattr(rematching, "changed_matches", edited_meanwhile)
    rematching.rematch()
    assert place_of("黄油枪丢失")[0] == "components"


@pytest.mark.parametrize(
    ("word", "reason"), [("鋼絲繩", "already belongs"), ("损坏", "any finding"), ("12", "any finding")]
)
def test_a_word_that_would_mislead_the_matcher_is_refused(admin, word, reason):
    with pytest.raises(Refusal, match=reason):
        save_item(None, GREASER | {"synonyms": [word]}, admin)
    assert not ItemEdit.objects.exists()


def test_a_synonym_that_holds_a_fault_still_reports_one(admin):
    save_item(None, GREASER | {"synonyms": ["油嘴堵塞"]}, admin)
    assert current_matcher().match("油嘴堵塞，吊钩正常")[:3] == ("components", "site_greaser", True)


def test_an_own_item_is_deleted_only_when_no_answer_names_it(admin):
    key = save_item(None, GREASER, admin)
    import_findings("黄油枪丢失", "那个东西坏了")
    settle(phrase("那个东西坏了"), key, admin)
    with pytest.raises(Refusal, match="Undo them first"):
        reset_item(key, admin)
    settle(phrase("那个东西坏了"), "components", admin)
    reset_item(key, admin)
    run_jobs()
    assert place_of("黄油枪丢失") == ("", "", True)


def test_a_verdict_can_be_mapped_and_mapped_back(admin):
    import_findings("吊钩磨损", verdict="限期整改")
    import_findings("吊钩磨损", verdict="Pass w/ Conditions")

    def verdicts():
        run_jobs()
        return list(Inspection.objects.order_by("pk").values_list("verdict", flat=True))

    map_verdict("限期 整改", "P2", admin)
    map_verdict("pass w/ conditions", "P1", admin)
    assert verdicts() == ["P2", "P1"]
    map_verdict("限期整改", "", admin)
    assert verdicts() == ["限期整改", "P1"]
    map_verdict("限期整改", "P1", admin)
    map_verdict("Pass w/ Conditions", "", admin)
    assert verdicts() == ["P1", "Pass w/ Conditions"]
    assert not VerdictEdit.objects.exists()
