import random
from datetime import date

import pytest
from django.urls import reverse

from inspections.measurements.models import Measurement
from inspections.uploads.storing.versions import withdraw
from mining.fleet.decisions import close_defect
from qizhongjixie.messages import Refusal
from tests.mining.fleet.fleet import ROPE, crane, downloaded, open_defects, open_items, written
from tests.mining.wear.measuring import limit_for_series, limit_for_site, measure, monthly, value
from tests.support import import_rows

pytestmark = pytest.mark.django_db
THE_ROPE = [("C1", "wire_rope")]


def close(measurement, day=date(2024, 1, 20)):
    close_defect(measurement.inspection, measurement.phrase, None, closed_on=day, person="Li")


@pytest.mark.parametrize("verdict", ["合格", "整改后合格"])
@pytest.mark.parametrize("kind", ["measurement", "statutory", "self-check"])
def test_no_verdict_closes_a_value_over_its_limit(kind, verdict):
    measure(value("2024-01-01", 18.5, kind=kind, of_record={"verdict": verdict}))
    import_rows([written("C1", "2024-02-01"), written("C1", "2024-03-01", "钢丝绳完好", verdict="pass")])
    assert open_items() == THE_ROPE


@pytest.mark.parametrize(
    ("later", "is_open"),
    [
        (value("2024-02-01", 20), False),
        (value("2024-02-01", 20, kind="self-check"), False),
        (value("2024-01-01", 20, kind="statutory", is_replacement=True), False),
        (value("2024-01-01", 20, kind="statutory"), True),
        (value("2023-12-01", 20), True),
        (value(None, 20), True),
        (value("2024-02-01", 196), True),
        (value("2024-02-01", 19.6, of_record={"verdict": "不合格"}), True),
        (value("2099-01-01", 20), True),
        (value("2024-02-01", 20, position="副钩"), True),
        (value("2024-02-01", 20, crane="C2"), True),
        (value("2024-02-01", 0, "broken_wires"), True),
    ],
)
def test_only_a_later_value_of_the_same_series_within_the_limit_closes_it(later, is_open):
    measure(value("2024-01-01", 18.5))
    measure(later)
    assert open_items() == THE_ROPE * is_open


def test_withdrawing_the_later_value_opens_it_again():
    measure(value("2024-01-01", 18.5))
    withdraw(measure(value("2024-02-01", 20)), None)
    assert open_items() == THE_ROPE


def test_a_part_that_stays_over_is_one_defect_since_its_first_day():
    measure(*monthly(19.2, 18.9, 18.8, 18.7))
    assert [(each.since, each.times, each.inspection.date) for each in open_defects()] == [
        (date(2024, 1, 31), 3, date(2024, 3, 31))
    ]


def test_random_histories_leave_open_what_a_plain_walk_does():
    rng, values, expected = random.Random(7), [], []
    for code, position in ((f"K{number}", position) for number in range(25) for position in ("主钩", "副钩")):
        since = None
        for day in sorted(rng.sample(range(1, 29), rng.randint(1, 5))):
            number, kind = (
                rng.choice([18.4, 18.9, 19.3, 19.6, 20]),
                rng.choice(["measurement", "statutory", "self-check"]),
            )
            of_record = {"verdict": "合格", "report_no": f"{code}-{position}-{day}"}
            values.append(value(date(2024, 2, day), number, "rope_diameter", code, kind, of_record, position=position))
            since = (since or date(2024, 2, day)) if number < (19.5 if since else 19) else None
        expected += [(code, since)] if since else []
    rng.shuffle(values)
    measure(*values)
    assert sorted((each.crane.code, each.since) for each in open_defects()) == sorted(expected) != []


def test_a_measurement_neither_closes_a_written_defect_nor_hides_the_next_inspection():
    import_rows([written("C1", "2023-12-01", ROPE)])
    measure(value("2024-01-01", 18.5), value("2024-02-01", 20, of_record={"verdict": "合格"}))
    assert [defect.phrase.text for defect in open_defects()] == [ROPE]
    import_rows([written("C1", "2024-03-01")])
    assert open_items() == []


def test_a_remark_in_a_sheet_of_measurements_is_followed_like_any_finding():
    measure(value("2024-01-01", 19.9, of_record={"finding": ROPE}), value("2024-02-01", 19.9))
    assert open_items() == THE_ROPE
    import_rows([written("C1", "2024-03-01")])
    assert open_items() == []


def test_a_persons_closure_outlasts_an_edit_of_the_limit_but_not_a_later_value_over_it():
    measure(value("2024-01-01", 18.5))
    close(Measurement.objects.get())
    limit_for_site(4.0, True)
    assert open_items() == []
    measure(value("2024-02-01", 18.4))
    assert [each.since for each in open_defects()] == [date(2024, 1, 1)]


def test_a_closure_never_moves_between_a_value_and_a_written_finding():
    measure(value("2024-01-01", 19.5, kind="statutory", of_record={"finding": ROPE}))
    with pytest.raises(Refusal):
        close(Measurement.objects.get())
    [defect] = open_defects()
    close(defect)
    limit_for_series(limit=19.6)
    assert [each.phrase_id for each in open_defects()] == [Measurement.objects.get().phrase_id]


def test_it_shows_with_its_value_and_limit_wherever_open_defects_do(as_manager):
    measure(value("2024-01-01", 18.5, position="主钩"))
    [defect] = open_defects()
    wording = "Rope diameter (主钩) measured 18.5 mm, against a limit of 19 mm."
    paths = [*map(reverse, ["fleet:defects", "forecast:checklist"]), crane("C1").get_absolute_url()]
    assert [path for path in (*paths, defect.get_absolute_url()) if wording not in as_manager.get(path).text] == []
    [row] = downloaded(as_manager.get(reverse("fleet:defects"), {"format": "csv"}))
    assert (row["As written"], row["Row"]) == (wording, "2")
    as_manager.post(defect.get_absolute_url(), {"closed_on": "2024-01-05", "person": "Li"})
    assert open_items() == []
