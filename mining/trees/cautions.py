"""The warnings shown with a tree's prediction, and when the prediction is withheld."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum

from mining.preprocessing.faults import NO_FAULT
from mining.preprocessing.options import Verdicts
from mining.trees.hazards import MILD_VERDICTS
from mining.trees.models import CLEAN, LEAST_CASES, TreeRun
from qizhongjixie.messages import Message


@dataclass(frozen=True)
class Step:
    column: str
    # What the inspection has; None if it was not tested.
    value: str | None

    @property
    def is_defect(self) -> bool:
        return self.value is not None and self.value not in CLEAN


class Cause(StrEnum):
    MAJOR_HAZARD = "major_hazard"
    MILD_FOR_HAZARD = "mild_for_hazard"
    NO_EVIDENCE = "no_evidence"
    NO_LIKE_CASES = "no_like_cases"
    SOME_VERDICTS = "some_verdicts"
    NOT_TESTED = "not_tested"
    NOT_ASKED = "not_asked"


SENTENCES = {
    Cause.MAJOR_HAZARD: Message("This is a major hazard, whatever the tree says:"),
    Cause.MILD_FOR_HAZARD: Message(
        "Like cases got a verdict that is too mild for a major hazard, so the tree does not repeat it."
    ),
    Cause.NO_EVIDENCE: Message("The tree has too little evidence on this fault, which may be grave:"),
    Cause.NO_LIKE_CASES: Message("The tree did not learn from inspections like this one."),
    Cause.SOME_VERDICTS: Message(
        "This tree learnt only from inspections that asked for rectification. "
        "It cannot say whether a crane passes or fails."
    ),
    Cause.NOT_TESTED: Message("These were not tested, and may hide a defect:"),
    Cause.NOT_ASKED: Message("The tree did not ask about these defects, so its answer takes no account of them:"),
}


@dataclass(frozen=True)
class Caution:
    cause: Cause
    findings: Sequence[Step] = ()
    withholds_verdict: bool = False

    @property
    def sentence(self) -> Message:
        return SENTENCES[self.cause]


def cautions_for(
    run: TreeRun, verdict: str | None, *, findings: list[Step], path: list[Step], hazards: list[Step], asked: set[str]
) -> Iterator[Caution]:
    """The gravest first. `verdict` is what the tree alone would say, and `findings` has a step for every column."""
    assert run.dataset
    saw_all_verdicts = run.dataset.settings.verdicts == Verdicts.ALL
    defects = [step for step in findings if step.is_defect]
    untested = [step for step in findings if step.value is None]
    is_all_untested = bool(untested) and all(step.value != NO_FAULT for step in findings)
    unknown = [step for step in defects if not _has_evidence(run, step)]

    if hazards:
        # If the path tests no hazard, the leaf's verdict comes from cranes without one.
        is_overlooked = set(hazards).isdisjoint(path)
        yield Caution(Cause.MAJOR_HAZARD, hazards, withholds_verdict=is_overlooked or not saw_all_verdicts)
        if verdict in MILD_VERDICTS and not is_overlooked:
            yield Caution(Cause.MILD_FOR_HAZARD, withholds_verdict=True)
    if unknown:
        yield Caution(Cause.NO_EVIDENCE, unknown, withholds_verdict=verdict in MILD_VERDICTS)
    if not defects and (is_all_untested or not _knows_faultless(run, verdict)):
        yield Caution(Cause.NO_LIKE_CASES, withholds_verdict=True)
    if not saw_all_verdicts:
        yield Caution(Cause.SOME_VERDICTS, withholds_verdict=not defects)
    if untested:
        yield Caution(Cause.NOT_TESTED, untested)
    if unasked := [step for step in defects if step.column not in asked and step not in unknown]:
        yield Caution(Cause.NOT_ASKED, unasked)


def _has_evidence(run: TreeRun, defect: Step) -> bool:
    if run.is_of_older_method:
        return defect.value in dict(run.inputs["columns"]).get(defect.column, ())
    return [defect.column, defect.value] in map(list, run.inputs["common_defects"])


def _knows_faultless(run: TreeRun, verdict: str | None) -> bool:
    """Whether the verdict can be trusted for an inspection with no defect, whose leaf may hold defective ones."""
    if run.is_of_older_method:
        return verdict in {"pass", None}
    counts = dict(zip(run.outcomes, run.inputs["faultless"], strict=True))
    return sum(counts.values()) >= LEAST_CASES and (verdict is None or counts[verdict] == max(counts.values()))
