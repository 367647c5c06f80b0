import pytest
from django.urls import reverse

from inspections.catalogue.editing import map_verdict
from inspections.catalogue.models import VerdictEdit
from inspections.catalogue.rematching import rematch
from inspections.catalogue.review.verdicts import waiting_verdicts
from inspections.models import Inspection
from inspections.uploads.storing.versions import withdraw
from qizhongjixie.accounts.stale import STAMP, stamp_of
from tests.inspections.catalogue.support import import_findings
from tests.pages import save
from tests.support import import_rows, ledger_row, run_jobs

pytestmark = pytest.mark.django_db

ANSWER = reverse("catalogue:settle_verdict")


def waiting():
    return [(verdict.text, verdict.inspections) for verdict in waiting_verdicts()]


def rectified():
    run_jobs()
    return list(Inspection.objects.order_by("pk").values_list("rectified", flat=True))


def test_unknown_verdicts_of_current_inspections_wait_with_their_counts(admin):
    import_findings("吊钩磨损", verdict="不合格")
    import_findings("吊钩磨损", "吊钩磨损", verdict="Remove from service")
    import_findings("吊钩磨损", verdict="REMOVE FROM SERVICE.")
    later = import_findings("吊钩磨损", verdict="Quarantined")
    assert waiting() == [("Remove from service", 3), ("Quarantined", 1)]
    withdraw(later, admin)
    assert waiting() == [("Remove from service", 3)]


@pytest.mark.parametrize(("answer", "verdict"), [("fail", "fail"), ("", "Remove from service")])
def test_a_manager_answers_a_verdict_in_the_queue_and_undoes_it(as_manager, answer, verdict):
    text = "Remove from service"
    import_findings("吊钩磨损", verdict=text)
    assert text in as_manager.get(reverse("catalogue:review")).text
    save(as_manager, ANSWER, {"text": text, "verdict": answer}, page=reverse("catalogue:review"))
    assert waiting() == []
    run_jobs()
    assert (Inspection.objects.get().verdict, waiting()) == (verdict, [])
    assert text in as_manager.get(reverse("catalogue:answered")).text
    save(as_manager, ANSWER, {"text": text, "undo": "1"}, page=reverse("catalogue:answered"))
    run_jobs()
    assert waiting() == [(text, 1)]


@pytest.mark.parametrize("form", [{"text": "不合格", "verdict": "pass"}, {"text": "Odd", "verdict": "x"}, {}])
def test_the_queue_changes_no_known_verdict_and_takes_no_other_answer(as_manager, form):
    as_manager.post(ANSWER, form | {STAMP: stamp_of({})})
    assert not VerdictEdit.objects.exists()


def test_a_verdict_edit_derives_rectified_again(admin):
    import_rows(
        [
            ledger_row(1, "cab", verdict="整改后合格", reinspection_result=""),
            ledger_row(2, "cab", reinspection_result="Cleared"),
        ]
    )
    rematch()
    assert rectified() == [True, False]
    map_verdict("整改后合格", "fail", admin)
    map_verdict("Cleared", "pass", admin)
    assert rectified() == [False, True]
    map_verdict("整改后合格", "P1", admin)
    map_verdict("Cleared", "", admin)
    assert rectified() == [True, False]
