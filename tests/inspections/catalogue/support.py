from itertools import count

from inspections.catalogue.models import Phrase
from tests.support import import_rows

_numbers = count(1)


def import_findings(*texts, verdict="限期整改"):
    """An upload with an inspection for each text."""
    rows = [
        {
            "report_no": f"R{number}",
            "equipment_code": f"C{number}",
            "date": "2024-03-15",
            "verdict": verdict,
            "findings": text,
        }
        for text, number in zip(texts, _numbers, strict=False)
    ]
    return import_rows(rows)


def phrase(text):
    return Phrase.objects.get(text=text)


def place_of(text):
    found = phrase(text)
    return found.attribute, found.item, found.is_defect
