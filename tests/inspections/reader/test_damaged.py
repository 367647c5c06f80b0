"""Damaged files give safe records, a question or a refusal. `python -m benchmarks.reader --damaged` tries more."""

import random
from collections import Counter

import pytest

from inspections.reader.answers import SheetAnswers
from inspections.reader.reading import read_records

from .simulated.damage import damage
from .simulated.judge import judge_damaged

SEEDS = range(300, 450)


@pytest.mark.slow
def test_a_slip_of_the_hand_loses_no_defect_and_invents_no_pass():
    outcomes = [(damaged.file, judge_damaged(damaged)) for damaged in map(damage, SEEDS)]
    assert [f"{file}: {each.detail}" for file, each in outcomes if each.kind in ("misread", "crashed")] == []
    # Asking about everything would be safe too.
    assert Counter(each.kind for _, each in outcomes)["safe"] > len(SEEDS) / 3


def is_settled_at_random(file):
    data, answers, chance = file.to_bytes(), SheetAnswers(), random.Random(file.seed)
    for _ in range(40):
        preview = read_records(file.name, data, answers).preview
        remedies = [chance.choice(question.choices).answers for question in preview.questions]
        remedies += [problem.remedy for problem in preview.problems if problem.remedy]
        if not remedies:
            return True
        for remedy in remedies:
            answers |= remedy
    return False


@pytest.mark.slow
def test_any_answers_bring_the_questions_to_an_end():
    files = [damage(seed).file for seed in SEEDS[:60]]
    assert [str(file) for file in files if not is_settled_at_random(file)] == []
