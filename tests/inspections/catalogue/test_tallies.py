import random
from collections import Counter

import pytest
from django.core.cache import cache

from inspections.catalogue.models import Phrase
from inspections.catalogue.review import queue
from inspections.models import Finding
from inspections.uploads.storing.versions import withdraw
from tests.support import import_rows

pytestmark = pytest.mark.django_db

WORDINGS = ["wobbly gizmo", "Wobbly gizmo.", "odd widget", "strange doohickey", "wire rope worn"]


def found(number, text):
    return {"report_no": f"R{number}", "equipment_code": f"C{number}", "date": "2024-03-15", "finding": text}


def test_tallies_are_those_of_the_current_findings():
    chance = random.Random(0)
    for name in "abc":
        upload = import_rows(
            [found(n, chance.choice(WORDINGS)) for n in chance.sample(range(40), 25)], name=f"{name}.csv"
        )
    withdraw(upload, None)
    expected = []
    for wording in set(Phrase.objects.values_list("wording", flat=True)):
        findings = list(Finding.objects.filter(inspection__is_current=True, phrase__wording=wording))
        uses = Counter(each.phrase_id for each in findings)
        commonest = min(uses, key=lambda pk, uses=uses: (-uses[pk], pk))
        last = max(each.inspection_id for each in findings if each.phrase_id == commonest)
        expected.append((len(findings), len(uses), commonest, last))
    assert max(phrases for _, phrases, *_ in expected) == 2
    assert list(queue.tallies(Phrase.objects.all(), by="wording")) == sorted(expected, key=lambda it: (-it[0], it[2]))


def test_the_review_queue_keeps_nothing_of_earlier_uploads(as_manager):
    entries = []
    for number in range(4):
        import_rows([found(number, WORDINGS[0])], name=f"{number}.csv")
        assert as_manager.get("/catalogue/review/").context["findings"] == number + 1
        entries.append(len(cache._cache))
    assert len(set(entries)) == 1
