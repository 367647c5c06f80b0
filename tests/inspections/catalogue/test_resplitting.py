import pytest
from django.utils import timezone

from inspections.catalogue.editing import save_item
from inspections.catalogue.models import Phrase
from inspections.catalogue.review import queue
from inspections.catalogue.review.decisions import settle
from inspections.catalogue.store import current_matcher
from inspections.models import Finding
from mining.fleet.models import Closure
from tests.inspections.catalogue.support import import_findings, phrase, place_of
from tests.support import run_jobs

pytestmark = pytest.mark.django_db


def add_item(admin, name="黑匣子"):
    fields = {"attribute": "safety_devices", "name_zh": name, "name_en": "Recorder", "severity": 2}
    key = save_item(None, fields | {"major_hazard": False, "synonyms": [], "clauses": {}}, admin)
    run_jobs()
    return key


def texts():
    return list(Finding.objects.order_by("inspection", "pk").values_list("phrase__text", flat=True))


@pytest.mark.parametrize("text", ["黑匣子记录功能失效", "黑匣子电缆破损", "黑匣子报警灯不亮", "Recorder log is blank"])
def test_a_new_item_wins_over_a_general_word(admin, text):
    import_findings(text)
    key = add_item(admin)
    assert place_of(text) == ("safety_devices", key, True)


def test_a_new_item_hides_no_major_hazard(admin):
    add_item(admin)
    assert current_matcher().match("急停接黑匣子后失效").item == "emergency_stop"


def test_a_new_item_splits_stored_text_as_a_trial_does(admin):
    whole = "电铃不响，黄油枪丢失"
    import_findings(whole, f"{whole}；电铃不响")
    queue.tallies(Phrase.objects.all())
    assert texts() == [whole, whole, "电铃不响"]
    key = add_item(admin, "黄油枪")
    assert texts() == 2 * current_matcher().split(whole) == 2 * ["电铃不响", "黄油枪丢失"]
    assert phrase("黄油枪丢失").item == key
    assert [tally.findings for tally in queue.tallies(Phrase.objects.all())] == [2, 2]


def test_an_open_piece_stands_in_place_of_its_closed_twin(admin):
    import_findings("电铃不响，黄油枪丢失；电铃不响")
    Finding.objects.filter(phrase=phrase("电铃不响")).update(is_closed=True)
    add_item(admin, "黄油枪")
    assert list(Finding.objects.values_list("is_closed", flat=True)) == [False, False]


def test_a_finding_that_a_person_answered_for_or_closed_stays_whole(admin):
    answered, closed = "吊钩磨损，黄油枪丢失", "电铃不响，黄油枪丢失"
    import_findings(answered, closed, closed)
    settle(phrase(answered), "hook", admin)
    identity = phrase(closed).findings.order_by("pk")[0].inspection.identity
    Closure.objects.create(identity=identity, phrase=phrase(closed), closed_on=timezone.localdate(), person="Li")
    add_item(admin, "黄油枪")
    assert texts() == [answered, closed, "电铃不响", "黄油枪丢失"]
