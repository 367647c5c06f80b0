import pytest

from inspections.catalogue import rematching
from inspections.catalogue.models import Outcome, Phrase
from inspections.catalogue.phrases import Wordings, phrase_ids
from inspections.catalogue.review import queue as groups
from inspections.catalogue.review.decisions import NO_DEFECT, OWN_NAME, settle, unsettle
from inspections.catalogue.typed import Typed
from inspections.models import RecordsState, changing_records
from inspections.uploads.storing.versions import restore, withdraw
from qizhongjixie.accounts.models import AuditEvent
from qizhongjixie.messages import Refusal
from tests.inspections.catalogue.support import import_findings, phrase, place_of


def queue():
    return [(group.phrase.text, group.findings) for group in groups.described(groups.tallies(groups.waiting_phrases()))]


def wording(text, note="", clause="", section="", stated=False):
    return Typed(text, note, clause, section, stated).wording


def test_case_numbers_and_punctuation_make_no_new_wording():
    assert wording("Widget loose by 3 mm") == wording("WIDGET LOOSE, by 12.5mm!")
    assert wording("小盖子掉了2个") == wording("小蓋子掉了，１０个。")
    assert wording("Widget", note="bent", stated=True) == wording("widget", stated=True)


def test_codes_sections_and_clauses_tell_wordings_apart():
    texts = ["V32", "V33", "32", "33", "第3项不符合", "第4项不符合", "Failed item 7", "Failed item 8", "#", "*", "损坏"]
    wordings = [
        *map(wording, texts),
        wording("损坏", section="cab"),
        wording("损坏", clause="5.1"),
        wording("损坏", clause="5.10"),
        wording("损坏", stated=True),
        wording("其他", note="甲", stated=True),
        wording("其他", note="乙", stated=True),
    ]
    assert len(set(wordings)) == len(wordings)


def test_the_queue_counts_current_findings_commonest_first(admin):
    import_findings("V1", "Widget off by 3 mm", "Widget off by 3 mm", "widget off by 4mm", "吊钩磨损", "无")
    later = import_findings("V1", "V1", "V1", "V2")
    assert queue() == [("V1", 4), ("Widget off by 3 mm", 3), ("V2", 1)]
    withdraw(later, admin)
    assert queue() == [("Widget off by 3 mm", 3), ("V1", 1)]
    restore(later, admin)
    assert queue()[0] == ("V1", 4)


@pytest.mark.parametrize(
    ("choice", "place"),
    [
        ("hook", ("components", "hook", True)),
        ("track", ("track", "", True)),
        (OWN_NAME, ("", "", True)),
    ],
)
def test_one_answer_settles_past_and_future_findings_until_undone(manager, choice, place):
    texts = ["Widget off by 3 mm", "widget off by 4mm", "WIDGET OFF BY 9 MM"]
    import_findings(*texts[:2])
    settle(phrase(texts[0]), choice, manager)
    import_findings(texts[2])
    assert {place_of(text) for text in texts} == {place}
    assert queue() == []

    unsettle(phrase(texts[1]), manager)
    assert {place_of(text) for text in texts} == {("", "", True)}
    assert queue() == [(texts[0], 3)]


def test_a_wrong_match_can_be_corrected_and_the_correction_undone(manager):
    import_findings("吊钩磨损（已整改）")
    found, version = Phrase.objects.get(), RecordsState.now().version
    settle(found, "sheaves", manager)
    event = AuditEvent.objects.get(action="finding.settle")
    assert (event.user, event.before["item"], event.after["item"]) == (manager, "hook", "sheaves")
    assert Phrase.objects.get().rectified
    assert RecordsState.now().version > version

    unsettle(found, manager)
    assert Phrase.objects.get().item == "hook"
    assert AuditEvent.objects.get(action="finding.unsettle").after["item"] == "hook"


def test_an_unknown_answer_is_refused(manager):
    import_findings("V1")
    with pytest.raises(Refusal):
        settle(phrase("V1"), "nonsense", manager)
    assert queue() == [("V1", 1)]


def stored(text, *, section="", clause="", note="", stated=False):
    with changing_records():
        [pk] = phrase_ids([Typed(text, note, clause, section, stated)], Wordings())
    return Phrase.objects.get(pk=pk)


@pytest.mark.parametrize("other", ["接地电阻300Ω", "接地电阻3.5Ω", "接地电阻>3Ω", "接地电阻3kΩ", "接地电阻3Ω？"])
def test_no_defect_clears_no_other_measurement(manager, other):
    import_findings("接地电阻3Ω", other)
    settle(phrase("接地电阻3Ω"), NO_DEFECT, manager)
    import_findings("接地电阻： 3 Ω。", f"{other}。")
    assert sorted(Phrase.objects.filter(is_defect=False).values_list("text", flat=True)) == [
        "接地电阻3Ω",
        "接地电阻： 3 Ω",
    ]
    assert place_of(other) == ("electrical", "earthing", True)
    assert [text for text, _ in queue()] == [other]


def test_an_outcome_holds_for_no_other_remark_and_clears_no_cross(manager):
    settle(stored("制动器", note="已更换弹簧", stated=True), Outcome.PUT_RIGHT, manager)
    settle(stored("制动器还行"), NO_DEFECT, manager)
    assert stored("制动器", note="已更换弹簧", stated=True).rectified
    assert not stored("制动器", note="失效", stated=True).rectified
    assert stored("制动器还行", stated=True).is_defect


@pytest.mark.parametrize(
    ("outcome", "reading"),
    [(Outcome.OPEN, (True, False)), (Outcome.PUT_RIGHT, (True, True)), (Outcome.NO_DEFECT, (False, False))],
)
def test_a_doubt_waits_as_an_open_defect_until_it_is_answered(manager, outcome, reading):
    text = "起升制动器失效（灯泡已更换）"
    import_findings(text)
    assert (*place_of(text), phrase(text).rectified, queue()) == (
        "safety_devices",
        "hoist_brake",
        True,
        False,
        [(text, 1)],
    )
    settle(phrase(text), outcome, manager)
    rematching.rematch()
    assert ((phrase(text).is_defect, phrase(text).rectified), queue()) == (reading, [])
    unsettle(phrase(text), manager)
    assert (phrase(text).rectified, queue()) == (False, [(text, 1)])


def test_an_item_does_not_settle_a_repair_nor_a_repair_the_item(manager):
    first, second = "Widget gone, replaced", "Gadget gone, replaced"
    import_findings(first, second)
    settle(phrase(first), "hook", manager)
    settle(phrase(second), Outcome.PUT_RIGHT, manager)
    assert [phrase(text).doubt for text in (first, second)] == ["unknown_repair", "unplaced"]


def test_placing_a_finding_takes_back_no_defect(manager):
    import_findings("V1")
    settle(phrase("V1"), NO_DEFECT, manager)
    settle(phrase("V1"), "hook", manager)
    assert place_of("V1") == ("components", "hook", True)


def test_a_place_holds_under_any_section_until_it_is_undone(manager):
    earlier = stored("黄油枪丢失", section="cab")
    settle(stored("黄油枪丢失"), "gearbox", manager)
    typed_by_hand = stored("黄油枪丢失", section="track", stated=True)
    others = Phrase.objects.filter(pk__in=[earlier.pk, typed_by_hand.pk, stored("黄油枪丢失", clause="4.1").pk])
    assert set(others.values_list("attribute", "item")) == {("components", "gearbox")}
    unsettle(typed_by_hand, manager)
    assert set(others.values_list("attribute", flat=True)) == {"cab", "track", ""}


def test_a_section_can_have_an_answer_of_its_own(manager):
    settle(stored("螺栓松动", section="track"), "rail_fastenings", manager)
    settle(stored("螺栓松动"), "structural_bolts", manager)
    assert [stored("螺栓松动", section=key).item for key in ("track", "cab")] == ["rail_fastenings", "structural_bolts"]


def test_words_that_name_nothing_are_placed_only_under_their_own_section(manager):
    settle(stored("损坏", section="cab"), "cab_glazing", manager)
    assert stored("损坏", section="track").attribute == "track"


def test_a_preview_reads_a_finding_as_an_import_will(manager):
    settle(stored("黄油枪丢失"), "gearbox", manager)
    assert Wordings().match(Typed("黄油枪丢失", "", "", "cab", stated=False)).item == "gearbox"


def test_an_answer_during_the_job_is_not_lost(manager, monkeypatch):
    import_findings("吊钩磨损")
    Phrase.objects.update(item="")
    waiting, changed_matches = [phrase("吊钩磨损")], rematching.changed_matches

    def answered_meanwhile(*arguments):
        matches = changed_matches(*arguments)
        if waiting:
            settle(waiting.pop(), "sheaves", manager)
        return matches

    monkeypatch.setattr(rematching, "changed_matches", answered_meanwhile)
    rematching.rematch()
    assert phrase("吊钩磨损").item == "sheaves"
