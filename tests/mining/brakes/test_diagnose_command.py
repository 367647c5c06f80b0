import io
import json
import shlex

import numpy as np
import pytest
from django.core.management import CommandError, call_command

from inspections.brakelogs.limits import DEFAULT_LIMITS, Setup
from inspections.brakelogs.models import Limit, SensorLog
from mining.brakes.criteria import Basis
from mining.brakes.diagnosing import examine
from mining.brakes.diagnosis import printing
from mining.brakes.diagnosis.rulebook import LABORATORY
from mining.brakes.models import BrakeModel, Episode
from mining.brakes.simulation import CODES, LABEL, Incident, as_csv, simulate_summaries
from mining.trees.models import DecisionRule
from tests.inspections.brakelogs.reading import workbook
from tests.mining.brakes.logs import TABLE_6, cycles, table

UNLABELLED = [row[:4] for row in TABLE_6]
SHEET = [["clearance", "runout"], [1.5, 0.3]]


@pytest.fixture
def diagnose(db, tmp_path):
    def run(content, *options, train=None, as_json=True):
        (tmp_path / "log.csv").write_bytes(content)
        if train:
            (tmp_path / "train.csv").write_bytes(train)
            options = (*options, "--train", tmp_path / "train.csv")
        output = io.StringIO()
        call_command("diagnose", tmp_path / "log.csv", *options, json=as_json, stdout=output, stderr=io.StringIO())
        return json.loads(output.getvalue()) if as_json else output.getvalue()

    return run


def column(result, name):
    return [reading[name] for reading in result["readings"]]


@pytest.mark.parametrize("heading", ["clearance,residual pressure,contact area,runout", "闸瓦间隙,残压,接触面积,偏摆"])
def test_table_6_gets_its_eight_labels_and_poor_contact_an_alarm(diagnose, heading):
    result = diagnose(table([*UNLABELLED, (1.5, 0.4, 30, 0.3), (1.5, 0.4, 80, 0.3), (1.5, "", 80, 0.3)], heading))
    assert (result["model"]["nodes"], result["model"]["leaves"], len(result["model"]["rules"])) == (11, 7, 7)
    assert column(result, "fault") == [*(row[4] for row in TABLE_6), "F7", "F7", None]
    assert column(result, "status") == [*["fault"] * 8, "alarm", "normal", "unknown"]
    assert column(result, "alarms")[8] == [{"channel": "contact_area", "value": 30, "side": "below", "limit": 60}]


def test_x_numbers_are_refused_with_the_option_that_settles_them(diagnose):
    content = table(UNLABELLED, "X1,X2,X3,X4")
    with pytest.raises(CommandError, match='--column "X1=clearance"'):
        diagnose(content)
    assert not SensorLog.objects.exists()
    fields = ["X1=clearance", "X2=residual_pressure", "X3=contact_area", "X4=runout"]
    assert column(diagnose(content, *(f"--column={field}" for field in fields)), "fault") == [row[4] for row in TABLE_6]


@pytest.mark.parametrize(
    ("option", "message"),
    [
        ("--column=gap=clearance", "No column is headed “gap”"),
        ("--column=runout=wobbliness", "nothing that a column can hold"),
        ("--column=runout", "takes HEADING=FIELD"),
    ],
)
def test_a_wrong_option_is_named(diagnose, option, message):
    with pytest.raises(CommandError, match=message):
        diagnose(table(UNLABELLED), option)


@pytest.mark.parametrize(
    ("content", "options"),
    [
        (table([("01/02/2025", 1.5)], "time,clearance"), "--date-order day-first"),
        (table([("ERR", 0.3), (1.5, 0.3)], "clearance,runout"), "--unreadable-as-gaps"),
        (b"force;runout\n1,234;0,3", "--decimal ,"),
        (workbook(March=SHEET, April=SHEET), '--sheet "March"'),
        (workbook(["A2"], March=SHEET), "--struck omit"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_question_names_an_option_that_settles_it(diagnose, content, options):
    with pytest.raises(CommandError, match=options):
        diagnose(content)
    assert diagnose(content, *shlex.split(options))["readings"]


def test_the_encoding_and_summaries_can_be_stated(diagnose):
    content = "clearance,speed,溫度\n1.5,6,20.5\n".encode("big5")
    with pytest.raises(CommandError, match="--encoding big5"):
        diagnose(content, "--encoding=utf-8")
    diagnose(content, "--encoding=big5", "--summaries")
    log = SensorLog.objects.get()
    assert (log.channels()[-1], log.summaries) == ("other:溫度", True)


def test_readings_come_in_the_order_of_the_file_whatever_their_times(diagnose):
    rows = [(f"2025-03-0{day} 08:00", *row) for day, row in zip((3, 1, 2), UNLABELLED[3:], strict=False)]
    result = diagnose(table(rows, "time,clearance,residual,contact,runout"), "--backward", "unsorted")
    assert column(result, "fault") == ["F5", "F3", "F6"]


def test_training_with_wrong_labels_recovers_table_8_and_beats_the_paper(diagnose):
    fresh = simulate_summaries(3000, seed=2)
    truth = np.array(CODES)[fresh.labels.pop(LABEL).codes]
    result = diagnose(as_csv(fresh), train=as_csv(simulate_summaries(1400, seed=1, wrong_labels=0.03)))
    assert np.mean(column(result, "fault") == truth) > 0.9585
    assert (result["model"]["nodes"], result["model"]["leaves"], DecisionRule.objects.count()) == (11, 7, 7)
    learned = {rule.label: sorted(rule.conditions) for rule in BrakeModel.objects.get().rulebook.rules}
    for rule in LABORATORY.rules:
        for mine, papers in zip(learned[rule.label], sorted(rule.conditions), strict=True):
            assert mine.feature == papers.feature
            assert [bound or 0 for bound in mine[1:]] == pytest.approx([bound or 0 for bound in papers[1:]], rel=0.03)


def test_equal_input_prints_equal_output_whatever_ran_before(diagnose):
    content, train = table(UNLABELLED), as_csv(simulate_summaries(200, seed=1))
    plain, trained = diagnose(content), diagnose(content, train=train)
    assert (diagnose(content), diagnose(content, train=train)) == (plain, trained)
    assert (SensorLog.objects.count(), BrakeModel.objects.count()) == (3, 1)


def test_own_labels_are_not_rated_until_one_is_named_normal(diagnose):
    rows = [(n % 2 * 5 + n % 7 / 10, ["calm", "rough"][n % 2]) for n in range(40)]
    train, content = table(rows, "vibration,state"), table([[0.3], [5.3], [-40]], "vibration")
    with pytest.raises(CommandError, match=r"It may be: state\."):
        diagnose(content, train=train)
    unrated = diagnose(content, "--column=state=label", train=train)
    assert (column(unrated, "fault"), set(column(unrated, "status"))) == (["calm", "rough", "calm"], {"unknown"})
    rated = diagnose(content, "--column=state=label", "--normal=Calm", train=train)
    assert column(rated, "status") == ["normal", "fault", "unknown"]


def test_a_named_hoist_lends_its_limits_and_keeps_the_log(diagnose, hoist):
    Limit.objects.create(hoist=hoist, feature="clearance", highest=1.4)
    text = diagnose(table([(1.5, 0.4, 80, 0.3)]), "--hoist=main SHAFT", as_json=False)
    assert "Row 2  Over a limit  Shoe clearance is 1.5 mm, above the limit of 1.4 mm" in text
    assert Episode.objects.get().log.hoist == hoist


def test_the_quick_json_says_what_each_reading_says_alone(monkeypatch):
    monkeypatch.setattr(printing, "CHUNK", 100)
    readings = cycles(8, Incident("F2", 1, 3, shoe=2), Incident("F5", 3, 2), Incident("F6", 2, 3, shoe=7))
    outcomes = examine(readings, Basis(None, DEFAULT_LIMITS, Setup())).outcomes
    expected = [each.to_json() for each in outcomes.describe(range(len(readings)))]
    assert json.loads("".join(printing.readings_json(outcomes))) == expected
    assert max(len(each["alarms"]) for each in expected) > 2


def test_the_papers_faults_are_faults_without_a_healthy_label(diagnose):
    train = table(TABLE_6, "clearance,residual,contact,runout,F")
    assert set(column(diagnose(table(UNLABELLED), train=train), "status")) == {"fault"}


def test_a_dead_sensor_in_training_makes_no_wild_reading_familiar(diagnose):
    noise = np.random.default_rng(0).random((80, 3)).round(2)
    rows = [[n % 2 * 5 + a, 40 + b, 70 + 25 * c, ["normal", "rough"][n % 2]] for n, (a, b, c) in enumerate(noise)]
    rows[10][1] = -9999
    content = table([(0.5, 40.5, 80), (0.5, -300, 80), (0.5, 40.5, 104)], "vibration,load,contact")
    result = diagnose(content, train=table(rows, "vibration,load,contact,fault"))
    assert column(result, "status") == ["normal", "unknown", "unknown"]
