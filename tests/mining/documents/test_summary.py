from datetime import date

import pytest
from django.utils import timezone, translation

from mining.documents.content import Chart
from mining.documents.formats import draw
from mining.documents.report import signals
from mining.signals.models import Signal
from tests.mining.documents.reading import docx_as_pdf, docx_text, pdf_pages, pdf_text
from tests.mining.documents.reporting import blocks_of, figures_in, page_one, report, texts_in, words
from tests.mining.fleet.fleet import ROPE, STOP, visit, written
from tests.mining.fleet.stored import entry, store
from tests.support import import_rows

pytestmark = pytest.mark.django_db


def year_of(year, defective, total, **fields):
    days = (date(year, number % 12 + 1, 1 if number % 2 == 0 else 28) for number in range(total))
    return [written(f"C{n}", str(day), ROPE * (n < defective), **fields) for n, day in enumerate(days)]


def test_the_main_figures_are_those_counted_by_hand():
    rows = [written("A", "2024-05-01", STOP), written("A", "2024-05-30", ROPE), written("B", "2024-05-31")]
    rows += [written("A", "2024-05-20", kind="复检"), written("C", "2024-06-01", STOP)]
    rows += [written("C", "2023-05-01", ROPE), written("D", "2023-05-31"), written("D", "2023-04-30", STOP)]
    import_rows([{"kind": ""} | row for row in rows])
    page = page_one(report(period="2024-05"))
    assert list(figures_in(page).items())[:4] == [
        ("Inspections", ("3", "A year before: 2")),
        ("Cranes inspected", ("2", "A year before: 2")),
        ("Found a defect", ("66.7%", "A year before: 50.0%")),
        ("Found a major hazard", ("1", "A year before: 0")),
    ]
    assert "A year before (2023-05), 1 of 2 (50.0%) did. These figures show no clear change." in words(page)
    assert "Verdicts: Pass 1; Rectify by a deadline 2." in words(page)


@pytest.mark.parametrize(("defective", "said"), [(40, "The rise is"), (2, "The fall is"), (22, "no clear change")])
def test_a_change_is_claimed_only_beyond_chance(defective, said):
    import_rows([*year_of(2023, 18, 60), *year_of(2024, defective, 60)])
    page = page_one(report(period="2024"))
    assert said in words(page)
    before, now = next(block for block in page if isinstance(block, Chart)).series
    assert (5 * sum(before.values), 5 * sum(now.values)) == pytest.approx((18, defective))


@pytest.mark.parametrize(("today", "said"), [(date(2024, 6, 28), "not over yet"), (None, "records end on 2024-06-28")])
def test_part_of_a_year_is_compared_with_the_same_part(monkeypatch, today, said):
    import_rows([*year_of(2023, 0, 12), *year_of(2024, 0, 6)])
    if today:
        monkeypatch.setattr(timezone, "localdate", lambda *args: today)
    page = page_one(report(period="2024"))
    assert figures_in(page)["Inspections"] == ("6", "A year before: 6")
    assert "A year before (2023-01-01 – 2023-06-28)" in words(page)
    assert said in words(page)


@pytest.mark.parametrize(
    ("period", "said"),
    [("2023", "no year before to compare with"), ("", "Only a period of a year or less"), ("2020", "no inspection")],
)
def test_it_says_when_there_is_nothing_to_compare(period, said):
    import_rows([*year_of(2023, 3, 12), *year_of(2024, 3, 12)])
    document = report(period=period)
    assert said in words(page_one(document))
    assert "A year before" not in words(document)


def test_a_year_before_that_is_only_partly_on_record_is_said_to_be():
    import_rows([written("A", "2023-11-01"), *year_of(2024, 3, 12)])
    assert "The records begin on 2023-11-01" in words(page_one(report(period="2024")))


def test_defects_that_name_no_item_are_not_taken_for_no_major_hazard():
    import_rows([visit("A", "2024-05-01", "safety_devices")])
    shown = figures_in(page_one(report()))
    assert (shown["Found a major hazard"][0], shown["Open major hazards"][0]) == ("—", "Not known")
    import_rows([written("B", "2024-05-01", STOP)], name="more.csv")
    assert figures_in(page_one(report()))["Found a major hazard"][0] == "≥ 1"


def test_a_site_with_only_a_register_claims_nothing():
    store("register", [entry("C0", "Scrap bay")])
    page = page_one(report())
    assert "nothing here says that a crane is sound" in words(page)
    assert figures_in(page)["Open major hazards"][0] == "Not known"


@pytest.mark.parametrize("language", ["en", "zh-hans"])
def test_both_formats_say_the_same_and_a_crowded_summary_keeps_to_its_page(language, settings, tmp_path, monkeypatch):
    owner, settings.DEMO = "很长的名称Wm" * 24, True
    rows = [*year_of(2023, 9, 24)[6:], *year_of(2024, 9, 24)[:18]]
    rows += [written(f"X{n}", "2024-02-02", f"{owner}{n % 3}", verdict="fail") for n in range(12)]
    import_rows([row | {"owner": owner} for row in rows])
    figures = {"observed": 9, "expected": 2, "inspections": 50, "low": 2, "high": 8, "points": [], "unadjusted": 0}
    signal = Signal(id=1, group_code=f"owner:{owner}", direction="low", **figures)
    signal.alike = []
    monkeypatch.setattr(signals, "signals_for", lambda *args: [signal] * 9)
    with translation.override(language):
        document = report(period="2024", group=f"owner:{owner}")
        pdf, word = draw(document, "pdf"), draw(document, "docx")
        texts, last = list(texts_in(blocks_of(document))), words(page_one(document)[-1])

    def squeezed(text):
        return "".join(text.translate(str.maketrans("“”‘’", "\"\"''")).replace("…", "...").split())

    assert squeezed(docx_text(word)) == squeezed("".join(texts))
    unpaged = squeezed(pdf_text(pdf))
    assert [text for text in texts if len(text) < 150 and squeezed(text) not in unpaged] == []
    for laid_out in (pdf, docx_as_pdf(word, tmp_path)):
        first, second = pdf_pages(laid_out)[:2]
        assert squeezed(last) in squeezed(first)
        assert second.startswith(("1.", "一、"))
