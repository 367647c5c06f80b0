"""Diagnoses each reading of a single log. The hoist's overall state and episodes come from its timeline."""

import json
from typing import Any, NamedTuple

from django.core.files.base import ContentFile

from inspections.brakelogs.models import Hoist, SensorLog
from inspections.brakelogs.readings import Readings
from mining.brakes.criteria import Basis, stale_logs
from mining.brakes.diagnosis.chart_series import thin
from mining.brakes.diagnosis.episodes import FLICKER, Pause, Run, Witness, follow
from mining.brakes.diagnosis.fault_evidence import evidence
from mining.brakes.diagnosis.judging import judge
from mining.brakes.diagnosis.shoes import PhasedLog
from mining.brakes.diagnosis.verdicts import Verdicts
from mining.brakes.diagnosis.wording import Outcomes
from mining.brakes.episodes import of_undated_log, replace_episodes
from mining.brakes.models import BrakeModel, Diagnosis, rulebook_of
from mining.brakes.timeline.updating import catch_up
from qizhongjixie.files.arrays import load_arrays, save_arrays
from qizhongjixie.files.storage import delete_on_commit, read_file, save_file
from qizhongjixie.jobs.progress import SILENT, Progress
from qizhongjixie.messages import Message


class Examined(NamedTuple):
    basis: Basis
    log: PhasedLog
    outcomes: Outcomes

    def summary(self) -> dict[str, Any]:
        log, checks = self.log, self.outcomes.verdicts.checks
        chart = thin(log, self.outcomes, self.basis.limits, log.readings.channels)
        return {"parts": log.parts, "checks": checks, "raw": log.phases is not None, "chart": chart}

    def episodes(self) -> list[Run]:
        """The episodes of a log without times. Their ticks are positions in the log."""
        log, basis = self.log, self.basis
        found = evidence(log, basis.rulebook, basis.limits, self.outcomes.verdicts)
        pause = Pause() if log.phases is None else Pause(FLICKER.readings)
        witness = Witness(found, log.readings.ticks, log.readings.rows, slice(0, len(log)), pause)
        over, going = follow([], [witness], 0)
        return over + going


class Diagnosed(NamedTuple):
    model: BrakeModel | None
    outcomes: Outcomes
    summary: dict[str, Any]


def examine(readings: Readings, basis: Basis, summaries: bool = False) -> Examined:
    log = PhasedLog(readings, basis.setup, summaries)
    return Examined(basis, log, Outcomes(readings, log.parts, basis.rulebook, judge(log, basis.rulebook, basis.limits)))


def diagnosed(log: SensorLog) -> Diagnosed:
    """The log's stored diagnosis, or a fresh one for a feed that is still growing."""
    stored = _stored(log)
    if stored is None:
        found = _examine_now(log)
        return Diagnosed(found.basis.model, found.outcomes, found.summary())
    summary, verdicts = _summary(stored), Verdicts.from_arrays(load_arrays(str(stored.verdicts)))
    outcomes = Outcomes(log.readings([]), summary["parts"], rulebook_of(stored.model), verdicts)
    return Diagnosed(stored.model, outcomes, summary)


def summary_of(log: SensorLog) -> dict[str, Any]:
    return _summary(stored) if (stored := _stored(log)) else _examine_now(log).summary()


def counts_of(log: SensorLog) -> dict[str, int]:
    return stored.counts if (stored := _stored(log)) else _examine_now(log).outcomes.counts()


def _stored(log: SensorLog) -> Diagnosis | None:
    stored = getattr(log, "diagnosis", None)
    return stored if stored and stored.verdicts else None


def _summary(stored: Diagnosis) -> dict[str, Any]:
    return json.loads(read_file(str(stored.digest)))


def _examine_now(log: SensorLog) -> Examined:
    return examine(log.readings(), Basis.of(log.hoist), log.summaries)


def diagnose_again(hoist: Hoist, progress: Progress = SILENT) -> None:
    """Bring the timeline, and then each log, up to the hoist's present model and limits."""
    catch_up(hoist, progress.part(0, 0.5, Message("Following the hoist's timeline")))
    basis = Basis.of(hoist)
    diagnose_logs(list(stale_logs(hoist, basis)), basis, progress.part(0.5, 1))


def diagnose_logs(logs: list[SensorLog], basis: Basis, progress: Progress) -> None:
    for done, log in enumerate(logs):
        progress.part(done / len(logs), 1, Message("Diagnosing %(log)s", log=log.title))
        found = examine(log.readings(), basis, log.summaries)
        summary = found.summary()
        with progress.publishing():
            log.hoist.lock()
            # A batch or another job may have brought a newer diagnosis meanwhile.
            unchanged = log.hoist.logs.filter(pk=log.pk, size=log.size).exists()
            if unchanged and Basis.of(log.hoist).key == basis.key:
                store_diagnosis(log, found, summary)


def store_diagnosis(log: SensorLog, found: Examined, summary: dict[str, Any]) -> None:
    forget_diagnosis(log)
    log.diagnosis = Diagnosis.objects.create(
        log=log,
        model=found.basis.model,
        basis=found.basis.key,
        counts=found.outcomes.counts(),
        verdicts=save_arrays("brake-diagnoses", found.outcomes.verdicts.to_arrays()),
        digest=save_file("brake-diagnoses", ContentFile(json.dumps(summary).encode())),
    )
    if not log.dated:
        store_episodes(log, found)


def store_episodes(log: SensorLog, found: Examined) -> None:
    replace_episodes(log.episodes.all(), [of_undated_log(log, run) for run in found.episodes()])


def forget_diagnosis(log: SensorLog) -> None:
    if earlier := Diagnosis.objects.filter(log=log).first():
        delete_on_commit(filter(None, [str(earlier.verdicts), str(earlier.digest)]))
        earlier.delete()
