from django.core.files.uploadedfile import SimpleUploadedFile

from inspections.brakelogs.models import LogUpload, SensorLog
from inspections.keys import digest
from tests.inspections.brakelogs.reading import workbook
from tests.mining.brakes.logs import table
from tests.mining.brakes.pages import filled, submit, upload, url
from tests.support import run_jobs

FAULTY = table([(1.5, 0.4, 80, 0.3), (0.8, 0.4, 80, 0.3), (0.9, 0.9, 80, 0.3)])
IMPORT = {"import": ""}


def test_a_clean_log_takes_one_click_and_the_same_again_adds_nothing(as_inspector, hoist):
    for _ in range(2):
        preview = upload(as_inspector, hoist, FAULTY)
        assert "F1 Shoe clearance too small" in submit(as_inspector, preview, **IMPORT).text
    log = SensorLog.objects.get()
    assert b"".join(as_inspector.get(url("original", log)).streaming_content) == FAULTY


def test_doubts_are_settled_in_the_preview_and_remembered(as_inspector, hoist):
    preview = upload(as_inspector, hoist, table([(860, "off"), (1500, 0.4)], "X1,residual"))
    assert "Its heading alone does not say" in submit(as_inspector, preview, **IMPORT).text
    assert not SensorLog.objects.exists()
    answers = {"meaning_A": "clearance", "number_A": 3, "unit_A": "μm", "unreadable": "on", "import": ""}
    submit(as_inspector, preview, **answers)
    assert SensorLog.objects.get().readings().channels["clearance_3"].tolist() == [0.86, 1.5]
    later = upload(as_inspector, hoist, table([(900, "off"), (950, 0.4)], "X1,residual")).context["preview"]
    assert later["columns"][0]["meaning"] == "clearance_3"
    assert [question["key"] for question in later["obstacles"]["questions"]] == ["unreadable"]


def test_a_unit_of_another_quantity_is_an_error_of_its_field(as_inspector, hoist):
    preview = upload(as_inspector, hoist, FAULTY)
    answer = as_inspector.post(preview.request["PATH_INFO"], filled(preview.context["form"], unit_A="bar"))
    assert list(answer.context["form"].errors) == ["unit_A"]


def test_a_file_that_is_no_log_fails_with_a_reason_and_is_forgotten(as_inspector, hoist):
    as_inspector.post(url("logs", hoist), {"file": SimpleUploadedFile("log.rar", b"Rar!\x1a\x07")})
    assert "is not a table" in run_jobs(may_fail=True).error["template"]
    assert not LogUpload.objects.exists()


def test_pressing_import_answers_no_question(as_inspector, hoist):
    log = [["clearance", "contact (%)"], [1.5, 0.85]]
    page = upload(as_inspector, hoist, workbook(March=log, April=log))
    again = submit(as_inspector, page, **IMPORT)
    assert [doubt.field.name for doubt in again.context["form"].doubts()] == ["sheet", "unit_B"]
    assert "--" not in "".join(str(doubt.text) for doubt in again.context["form"].doubts())


def test_another_sheet_is_shown_before_it_is_imported(as_inspector, hoist):
    log = [["clearance", "runout"], [1.5, 0.3]]
    page = submit(as_inspector, upload(as_inspector, hoist, workbook(March=log, April=log)), sheet="April", **IMPORT)
    assert not SensorLog.objects.exists()
    submit(as_inspector, page, **IMPORT)
    assert LogUpload.objects.get(log__isnull=False).answers == {"sheet": "April"}


def test_the_encoding_is_named_and_a_change_is_shown_before_it_is_imported(as_inspector, hoist):
    page = upload(as_inspector, hoist, "间隙,残压,备注\n1.5,0.4,制动器正常\n".encode("gb18030"))
    assert page.context["form"]["encoding"].value() == "gb18030"
    page = submit(as_inspector, page, encoding="utf-8", **IMPORT)
    assert [doubt.field.name for doubt in page.context["form"].doubts()] == ["encoding"]
    page = submit(as_inspector, page, encoding="gb18030", **IMPORT)
    assert not SensorLog.objects.exists()
    submit(as_inspector, page, **IMPORT)
    assert SensorLog.objects.get().channels() == ["clearance", "residual_pressure"]


def test_a_file_that_cannot_be_decoded_waits_for_its_encoding(as_inspector, hoist):
    page = upload(as_inspector, hoist, "clearance,note\n1.5,ok\n".encode("utf-16") + b"1")
    assert page.context["form"].options == ["encoding"]
    assert "Import and diagnose" not in page.text


def test_a_remembered_order_of_dates_gives_way_and_is_then_forgotten(as_inspector, hoist):
    def dated(*days):
        return upload(as_inspector, hoist, table([(day, 1.5) for day in days], "time,clearance"))

    submit(as_inspector, dated("1/2/2025"), dates="day-first", **IMPORT)
    assert dated("3/4/2025").context["preview"]["period"][0] == "2025-04-03 00:00:00"
    proof = dated("3/4/2025", "3/14/2025")
    assert proof.context["preview"]["period"][0] == "2025-03-04 00:00:00"
    submit(as_inspector, proof, **IMPORT)
    assert [doubt.field.name for doubt in dated("5/6/2025").context["form"].doubts()] == ["dates"]


def test_a_remembered_tick_can_be_taken_back(as_inspector, hoist):
    submit(as_inspector, upload(as_inspector, hoist, table([(1.5, 6)], "clearance,speed")), row_kind="on", **IMPORT)
    page = upload(as_inspector, hoist, table([(1.6, 6)], "clearance,speed"))
    assert page.context["form"]["row_kind"].value() is True
    submit(as_inspector, page, row_kind="", **IMPORT)
    assert list(SensorLog.objects.order_by("pk").values_list("summaries", flat=True)) == [True, False]


def test_answers_remembered_since_the_preview_are_shown_before_they_are_used(as_inspector, hoist):
    first, second = (upload(as_inspector, hoist, table([(1.5, value)], "clearance,residual")) for value in (4, 5))
    submit(as_inspector, first, unit_B="bar", **IMPORT)
    assert "as the last file with these headings" in submit(as_inspector, second, **IMPORT).text
    assert SensorLog.objects.count() == 1


def test_the_preview_gives_the_period_on_the_sites_clock_and_names_channels_without_a_limit(
    as_inspector, hoist, settings
):
    settings.TIME_ZONE = "Asia/Shanghai"
    page = upload(as_inspector, hoist, table([("2025-03-14T06:10:00Z", 184, 9, 1)], "time,disc temp,force,speed"))
    assert "2025-03-14 14:10:00 – 2025-03-14 14:10:00" in page.text
    assert page.context["preview"]["without_limit"] == ["force"]


def test_questions_of_time_and_quality_are_answered_in_the_preview(as_inspector, hoist):
    stamps = ["2025-03-14 10:00", "2025-03-14 10:10", "2025-03-14 10:20", "2025-03-14 09:00", "2099-01-01 08:00"]
    page = upload(as_inspector, hoist, table([("gap1", stamp, 1.5, 0) for stamp in stamps], "tag,time,value,quality"))
    quality = f"quality_{digest('0').hex()}"
    assert {doubt.field.name for doubt in page.context["form"].doubts()} == {quality, "future", "backward"}
    submit(as_inspector, page, future="omit", backward="set-back", **{quality: "good"}, **IMPORT)
    assert SensorLog.objects.get().readings().laps.tolist() == [0, 0, 0, 1]
