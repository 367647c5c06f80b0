import pytest
from django.urls import reverse

from tests.inspections.catalogue.support import import_findings, phrase
from tests.pages import save
from tests.support import import_rows

pytestmark = pytest.mark.django_db


@pytest.fixture(autouse=True)
def _log():
    parts = ["Other", "Other", "Electrical equipment", "Inverter", "Whirligig"]
    import_rows(
        [
            {"Crane": "C1", "Date": f"2024-03-{day}", "Downtime (h)": 2, "Failed part": part}
            for day, part in enumerate(parts, 13)
        ]
    )


def listed(client, **query):
    rows = client.get(reverse("catalogue:review"), query).context["rows"]
    return [(row["group"].phrase.text, row["group"].findings) for row in rows]


def test_parts_without_an_item_are_listed_apart_from_the_findings_that_wait(as_manager):
    import_findings("V32")
    assert listed(as_manager) == [("V32", 1)]
    assert listed(as_manager, of="breakdowns") == [("Other", 2), ("Electrical equipment", 1), ("Whirligig", 1)]


def test_a_part_that_was_given_an_item_or_its_own_name_leaves_the_list(as_manager):
    for text, answer in (("Whirligig", "sensors"), ("Other", "own_name")):
        save(
            as_manager,
            reverse("catalogue:settle", args=[phrase(text).pk]),
            {"answer": answer},
            page=phrase(text).get_absolute_url(),
        )
    assert phrase("Whirligig").item == "sensors"
    assert listed(as_manager, of="breakdowns") == [("Electrical equipment", 1)]


def test_an_item_is_suggested_for_a_misspelt_part_but_not_for_a_vague_one(as_manager):
    import_rows([{"Crane": "C2", "Date": "2024-03-15", "Downtime (h)": 2, "Failed part": "变品器"}])
    rows = as_manager.get(reverse("catalogue:review"), {"of": "breakdowns"}).context["rows"]
    suggested = {row["group"].phrase.text: dict(row["suggestions"]) for row in rows}
    assert "inverters" in suggested["变品器"]
    assert suggested["Electrical equipment"] == {}


def test_nobody_is_asked_whether_a_breakdown_is_a_defect(as_manager):
    import_findings("V32")
    assert "Is it a defect?" in as_manager.get(phrase("V32").get_absolute_url()).text
    page = as_manager.get(phrase("Other").get_absolute_url()).text
    assert "The failed part of a breakdown" in page
    assert not any(words in page for words in ("Is it a defect?", "Marked as failed", "Not placed"))
