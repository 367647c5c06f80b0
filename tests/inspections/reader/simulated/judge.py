"""Gives a simulated file to the reader, and says how that went."""

from typing import NamedTuple

from inspections.reader.answers import SheetAnswers
from inspections.reader.reading import read_records
from qizhongjixie.messages import Refusal

from .comparison import dangers, differences, holds


class Outcome(NamedTuple):
    kind: str
    detail: str = ""
    questions: tuple[str, ...] = ()  # and problems
    keys: tuple[str, ...] = ()


def read(file):
    """Returns the records and None, or None and the outcome that came in their place."""
    data = file.to_bytes()
    try:
        reading = read_records(file.name, data)
    except Refusal as refusal:
        return None, Outcome("refused", str(refusal))
    except Exception as error:  # one crash should not end a run of thousands
        return None, Outcome("crashed", repr(error))
    if reading.records is not None:
        return reading.records, None
    questions = tuple(str(each.text) for each in (*reading.preview.questions, *reading.preview.problems))
    if not questions:
        return None, Outcome("crashed", "no records or question")
    return None, Outcome("asked", questions[0], questions, tuple(each.key for each in reading.preview.questions))


def judge_records(truth, records):
    difference = next(differences(truth, records), None)
    return Outcome("misread", difference) if difference else Outcome("right")


def judge(file):
    """Right, asked, refused, misread or crashed."""
    records, outcome = read(file)
    if outcome and (answered := with_kinds_answered(file, outcome)):
        return judged if (judged := judge_records(file.truth, answered)).kind == "misread" else outcome
    return outcome or judge_records(file.truth, records)


def with_kinds_answered(file, outcome):
    """The records of a file that asks only what its words for kinds mean. That question must hide no misread."""
    if not outcome.keys or not all(key.startswith("kinds:") for key in outcome.keys):
        return None
    answers = SheetAnswers(kinds={key.removeprefix("kinds:"): "statutory" for key in outcome.keys})
    return read_records(file.name, file.to_bytes(), answers).records


def judge_planted_records(planted, records):
    if any(holds(finding, planted.phrase) for finding in records.findings.itertuples()):
        return Outcome("found")
    return Outcome("lost", f"{planted.phrase!r} {planted.place}")


def judge_planted(planted):
    """Found, asked, refused, lost or crashed."""
    records, outcome = read(planted.file)
    if outcome and (answered := with_kinds_answered(planted.file, outcome)):
        return judge_planted_records(planted, answered)
    return outcome or judge_planted_records(planted, records)


def is_masked(planted, outcome):
    """Whether the clean file gets the very same questions or refusal, so that the trial shows nothing."""
    return outcome.kind in ("asked", "refused") and read(planted.clean)[1] == outcome


def judge_damaged(damaged):
    """Safe, asked, refused, misread or crashed."""
    records, outcome = read(damaged.file)
    if outcome and not (records := with_kinds_answered(damaged.file, outcome)):
        return outcome
    danger = next(dangers(damaged.file.truth, damaged.smudged, records), None)
    return Outcome("misread", f"{danger}; with {' and '.join(damaged.ways)}") if danger else Outcome("safe")
