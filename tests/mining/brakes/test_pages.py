import csv
import io

import numpy as np
import pytest
from django.urls import reverse

from inspections.brakelogs.models import Hoist, LabelSpan, SensorLog
from mining.brakes.models import BrakeModel, Episode, active_model
from mining.brakes.simulation import Incident, as_csv, simulate_summaries
from qizhongjixie.accounts.models import AuditEvent
from tests.mining.brakes.logs import TABLE_6, cycles, imported, table
from tests.mining.brakes.pages import filled, submit, upload, url
from tests.mining.brakes.timelines import as_file, summaries
from tests.pages import save
from tests.support import csv_bytes, run_jobs

FAULTY = csv_bytes(summaries(0, {}, {"clearance": 0.8}, {"clearance": 0.9, "residual_pressure": 0.9}))


def test_only_its_uploader_withdraws_a_log_and_then_it_counts_for_nothing(as_inspector, as_admin, admin, hoist):
    log = imported(hoist, FAULTY, admin)
    assert as_inspector.post(url("withdraw", log)).status_code == 403
    as_admin.post(url("withdraw", log))
    page = as_admin.get(url("hoist", hoist))
    assert ("No logs yet" in page.text, page.context["open_episodes"]) == (True, 0)
    as_admin.post(url("withdraw", log), {"restore": ""})
    run_jobs()
    assert as_admin.get(url("hoist", hoist)).context["present"].status == "fault"


def test_a_parked_hoist_shows_the_fault_and_the_alarm_that_were_last_measured(as_manager, hoist):
    imported(hoist, as_csv(cycles(4, Incident("F3", 2, 2, shoe=6))))
    present = as_manager.get(url("hoist", hoist)).context["present"]
    assert [part.status for part in present.parts] == [*["normal"] * 5, "fault", "normal", "normal"]
    assert len(present.alarms) == 1


def test_a_chart_keeps_a_lone_peak_whole_and_zoomed(as_manager, hoist):
    readings = cycles(100)
    readings.channels["clearance_4"][3005] = 2.7  # while parked
    log = imported(hoist, as_csv(readings))
    for window in ({}, {"first": 2000, "last": 4000}):
        drawing = as_manager.get(url("log", log), {"channel": "clearance", **window}).context["drawing"]
        assert max(pair[1] for pair in drawing["charts"][0]["series"][3]["buckets"] if pair) == 2.7
        [band] = drawing["bands"]
        assert drawing["starts"][band["first"]] <= 3005 < drawing["starts"][band["last"] + 1]


def test_new_limits_mark_the_diagnosis_stale_until_it_is_made_again(as_admin, as_manager, hoist):
    as_file(hoist, summaries(0))
    values = filled(as_admin.get(url("limits", hoist)).context["form"], **{"highest:clearance": 1.4})
    assert as_manager.post(url("limits", hoist), values).status_code == 403
    assert as_admin.post(url("limits", hoist), values | {"lowest:clearance": 1.5}).context["form"].errors
    as_admin.post(url("limits", hoist), values)
    assert "Being diagnosed again" in as_admin.get(reverse("brakes:hoists")).text
    run_jobs()
    page = as_admin.get(url("hoist", hoist))
    assert (page.context["stale"], page.context["present"].status) == (False, "alarm")
    event = AuditEvent.objects.get(action="hoist.configure")
    assert (event.before["clearance"], event.after["clearance"]) == ([None, 2], [None, 1.4])


def test_an_acknowledgement_outlasts_a_new_diagnosis(as_manager, as_inspector, hoist):
    imported(hoist, FAULTY)
    ticked = {"episode": [Episode.objects.get(label="F1").pk, "x"], "note": "Reset"}
    assert as_inspector.post(url("episodes", hoist), ticked).status_code == 403
    as_manager.post(url("episodes", hoist), ticked)
    Hoist.objects.update(shoes_per_disc=2)
    as_manager.get(url("hoist", hoist))
    run_jobs()
    assert [episode.channel for episode in as_manager.get(url("episodes", hoist)).context["page"]] == [
        "residual_pressure"
    ]
    assert "Reset" in as_manager.get(url("episodes", hoist), {"all": ""}).text


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        ({"clearance": "860 μm"}, "Measure the clearance with the brake released"),
        ({"clearance": "1,5", "residual_pressure": "4 bar", "runout": ".3", "contact_area": "0.3"}, "is 30%, below"),
        ({"clearance": "1.5", "runout": "0.3"}, "Within limits"),
        (
            {"clearance": "1.5", "residual_pressure": "0.4", "runout": "0", "contact_area": "850"},
            "its value is impossible",
        ),
        ({"clearance": "wide"}, "Type a plain number"),
        ({"clearance": ""}, "Type at least one value"),
    ],
)
def test_a_typed_reading_is_diagnosed_or_questioned(as_inspector, hoist, typed, shown):
    page = as_inspector.get(url("check", hoist), typed).text
    assert shown in page
    assert "shoe-normal" not in page


def test_a_span_of_time_is_labelled_and_can_be_removed(as_manager, hoist):
    log = imported(hoist, as_csv(cycles(3)))
    span = {"span-start": "2025-03-01T08:05:00", "span-end": "2025-03-01T08:06:58", "span-label": "F1"}
    assert "no readings in this span" in as_manager.post(url("log", log), span | {"span-end": "2025-02-01T08:00"}).text
    assert "Shoe 2 ·" in as_manager.post(url("log", log), span | {"span-place": "shoe_2"}, follow=True).text
    assert list(LabelSpan.objects.values_list("first", "last", "place")) == [(60, 119, "shoe_2")]
    as_manager.post(url("remove_span", LabelSpan.objects.get()))
    assert not LabelSpan.objects.exists()


def test_a_recorded_adjustment_restarts_the_wear(as_manager, hoist):
    days = np.datetime64("2025-01-01") + np.arange(40)
    imported(hoist, table(zip(days, np.round(1.2 + 0.01 * np.arange(40), 2), strict=True), "date,clearance"))
    [shoe] = as_manager.get(url("hoist", hoist)).context["wear"]
    assert abs((np.datetime64(shoe["reached"]) - days[0]).astype(int) - 80) <= 1
    page = as_manager.post(url("hoist", hoist), {"at": "2025-02-07T12:00"}, follow=True)
    assert page.context["wear"][0]["outlook"] == "too_few"


def test_a_trained_model_is_used_only_once_chosen_and_one_at_a_time(as_manager, hoist):
    log = imported(hoist, as_csv(simulate_summaries(200, seed=0)))
    pretreatment = submit(as_manager, as_manager.get(url("models", hoist)))
    pages = [submit(as_manager, pretreatment, method=method) for method in ("tuned", "kmeans")]
    assert ("K_C4.5 on K-means" in pages[0].text, active_model(hoist)) == (True, None)
    for model in BrakeModel.objects.order_by("version"):
        save(as_manager, url("model", model))
    run_jobs()
    assert SensorLog.objects.get(pk=log.pk).diagnosis.model.version == 2
    save(as_manager, url("use_laboratory", hoist), page=url("models", hoist))
    assert active_model(hoist) is None


def test_the_training_page_draws_every_setting(as_manager, hoist):
    imported(hoist, FAULTY)
    page = as_manager.get(url("models", hoist))
    assert [name for name in page.context["form"].fields if f'name="{name}"' not in page.text] == []


def test_markup_in_a_heading_or_label_stays_text(as_admin, hoist):
    rows = [(n % 2 + n % 5 / 10, ["ok", "=<b>bad</b>"][n % 2]) for n in range(40)]
    pages = [upload(as_admin, hoist, table(rows, "</script><b>x</b>,fault"))]
    pages.append(submit(as_admin, pages[-1], others="keep", **{"import": ""}))
    pages.append(submit(as_admin, as_admin.get(url("models", hoist))))
    pages.append(submit(as_admin, pages[-1]))
    save(as_admin, pages[-1].request["PATH_INFO"])
    run_jobs()
    pages += [as_admin.get(url(name, hoist)) for name in ("hoist", "episodes", "check", "limits", "models")]
    assert all("&lt;b&gt;" in page.text and "<b>" not in page.text for page in pages)
    assert b",'=<b>" in b"".join(as_admin.get(url("download", SensorLog.objects.get())).streaming_content)


def test_the_download_has_every_reading(as_manager, hoist):
    log = imported(hoist, table([row[:4] for row in TABLE_6]))
    text = b"".join(as_manager.get(url("download", log), {"format": "csv"}).streaming_content).decode("utf-8-sig")
    assert [row["Fault"] for row in csv.DictReader(io.StringIO(text))] == [row[4] for row in TABLE_6]


def test_the_wear_follows_which_logs_are_withdrawn(as_admin, hoist):
    first, second, _ = (imported(hoist, table([(f"2025-01-0{day}", 1.5)], "date,clearance")) for day in (1, 2, 3))
    days = []
    for log in (first, second):
        as_admin.post(url("withdraw", log))
        run_jobs()
        days.append(as_admin.get(url("hoist", hoist)).context["wear"][0]["since"].day)
        as_admin.post(url("withdraw", log), {"restore": ""})
    assert days == [2, 1]


def test_an_adjustment_in_the_future_is_refused(as_manager, hoist):
    imported(hoist, table([("2025-01-01", 1.5)], "date,clearance"))
    assert "in the future" in as_manager.post(url("hoist", hoist), {"at": "2205-01-01T08:00"}).text


def test_a_log_is_not_restored_beside_its_own_readings(as_admin, hoist):
    log = imported(hoist, FAULTY)
    as_admin.post(url("withdraw", log))
    again = imported(hoist, FAULTY, name="again.csv")
    assert "would count twice" in as_admin.post(url("withdraw", log), {"restore": ""}, follow=True).text
    assert list(hoist.logs.current()) == [again]
