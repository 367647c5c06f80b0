import json
from contextlib import suppress

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from inspections.brakelogs.reader.answers import LogAnswers
from inspections.brakelogs.reader.reading import read_records
from mining.brakes.diagnosis.printing import readings_json
from mining.brakes.feeding import receive_batch
from mining.brakes.training.options import PretreatOptions, TrainOptions
from mining.brakes.training.pretreating import pretreat
from mining.brakes.training.versions import train
from qizhongjixie.messages import Refusal
from tests.mining.brakes.logs import TABLE_6, imported, table

HEADINGS = ["clearance", "gap 2", "residual (bar)", "contact", "runout 2", "speed", "oil pressure", "load"]
ROLES = ["time", "date", "shoe", "fault"]
NUMBERS = ["", "0", "1", "2", "0.4", "1.5", "5.5", "-3", "85", "1e14"]
TEXTS = ["1,5", "9 mm", "30%", "n/a", "F1", "1e400", "25:99", "8:00", "2025-03-01", "0001-01-01T00:00Z", "1740787200"]


@st.composite
def records(draw):
    names = draw(st.lists(st.sampled_from(HEADINGS + ROLES), min_size=1, max_size=6, unique=True))
    cell = st.sampled_from(NUMBERS + TEXTS * draw(st.booleans()))
    return draw(st.lists(st.fixed_dictionaries(dict.fromkeys(names, cell)), min_size=1, max_size=6))


def diagnosed(hoist, content):
    found = read_records(content, LogAnswers(), "UTC")
    return json.loads("".join(readings_json(receive_batch(hoist, found, "", None).outcomes)))


def test_any_cells_get_a_refusal_or_a_diagnosis_that_calls_no_alarm_normal(hoist):
    alarmed = []

    @settings(derandomize=True, deadline=None, max_examples=100)
    @given(records())
    @example([{"clearance": "1.5", "residual (bar)": "85"}])
    def diagnose(content):
        with suppress(Refusal):
            statuses = [reading["status"] for reading in diagnosed(hoist, content) if reading["alarms"]]
            assert set(statuses) <= {"fault", "alarm"}
            alarmed.extend(statuses)

    diagnose()
    assert alarmed


@pytest.mark.parametrize(
    "rows",
    [
        TABLE_6,
        [(1.5, "", 80, 0.3, "F7"), (0.8, "", 80, 0.3, "F1")],
        [(1.5, 0.4, 80, 0.3, label) for label in ["F7", "F1", ""] * 9],
    ],
)
def test_a_log_too_poor_to_learn_from_gives_a_model_marked_weak(hoist, rows):
    log = imported(hoist, table(rows, "clearance,residual,contact,runout,fault"))
    assert train(pretreat(hoist, PretreatOptions([log.pk]), None), TrainOptions(["F7"]), None).is_weak
