"""The whole search: any defect first, then each item given what moves them all."""

import math
from collections.abc import Sequence

import numpy as np
import pandas as pd

from mining.engine.signals import causes
from mining.engine.signals.describing import coverage, described
from mining.engine.signals.fleet import Fleet, Members, signers
from mining.engine.signals.judging import Trial
from mining.engine.signals.model import Model
from mining.engine.signals.results import Coverage, Search
from mining.engine.signals.screening import screen
from mining.engine.signals.search_space import Space
from mining.engine.signals.selection import Selection

# Once there are so many terms, the remaining items are left unsearched, and the result says so.
MOST_TERMS = 60


def find_signals(
    inspections: pd.DataFrame, results: pd.DataFrame, groups: pd.DataFrame | None = None, members: Members = signers
) -> Search:
    """The trusted signals. The three frames have a row for each inspection, in the same order.

    `inspections` has `crane`, `date`, `equipment_type` and `age` in years, any of which may be missing. `results` has a
    column for each item: 1 or True if it was found, 0 or False if it was sound, and missing if it was not tested.
    `inspections` may have such a column `any_defect`, for where that is more than the items say.
    `UNNAMED` is a missing result that still counts towards the chance of any defect.

    `groups` has a column for each grouping to search. `equipment_type` and `age` (in bands) are searched for changes
    only. `members(grouping, value)` gives the groups that a value stands for.
    """
    fleet = Fleet(inspections, results, groups)
    if not fleet.size:
        return Search((), Coverage())
    space = Space(fleet, members)
    if not space.claims:
        return Search((), coverage(space))

    overall = _any_defect(space)
    layout = space.layout("", overall.terms if overall else ())
    models = [Model(layout, outcome) for outcome in space.items]
    trials = {term: overall.trial(term) for term in overall.terms} if overall else {}
    leaders = {term: causes.leading_items(trial, models) for term, trial in trials.items()}
    broad = [term for term in trials if not leaders[term]]
    selections = [Selection(space, space.refit(model, broad), broad) for model in models]
    left_out = _run(space, selections, overall.left_out if overall else -math.inf)

    models = [selection.model for selection in selections]
    of_items = [trial for selection in selections for trial in selection.findings()]
    of_items += [trial for term in broad if models for trial in causes.outstanding_items(trials[term], models)]
    of_any = [
        trial
        for trial in (overall.findings() if overall else ())
        if not _is_echo(trial, leaders[trial.term], selections)
    ]
    selections += [overall] if overall else []
    by_item = {selection.model.outcome.item: selection for selection in selections}
    listed = sorted([*of_any, *causes.without_echoes(of_items)], key=lambda trial: trial.log_p)
    signals = tuple(described(trial, by_item[trial.outcome.item].alike(trial)) for trial in listed)
    return Search(signals, coverage(space), bool(left_out > -math.inf))


def _any_defect(space: Space) -> Selection | None:
    if not space.has_any_defect:
        return None
    selection = Selection(space, space.model(space.fleet.any_defect))
    _run(space, [selection])
    return selection


def _run(space: Space, selections: Sequence[Selection], left_out: float = -math.inf) -> float:
    """Runs the selections, the most promising first. Returns the merit of the best candidate left out for room.

    Weaker candidates than that are not taken either: they may be its echoes.
    """
    shortlists = screen(space, [selection.model for selection in selections])
    for number in np.argsort([-each[0].merit if each else math.inf for each in shortlists], kind="stable"):
        if shortlists[number] and sum(len(selection.terms) for selection in selections) >= MOST_TERMS:
            return max(left_out, shortlists[number][0].merit)
        selections[number].run(shortlists[number], left_out)
        left_out = max(left_out, selections[number].left_out)
    return left_out


def _is_echo(trial: Trial, leaders: Sequence[Model], selections: Sequence[Selection]) -> bool:
    """Whether one of an any-defect term's leading items explains it, by a signal of its own or a past spell."""
    items = {model.outcome.item for model in leaders}
    its = [selection for selection in selections if selection.model.outcome.item in items]
    findings = (each for selection in its for each in selection.findings())
    if any(causes.overlap(trial, each.term) or each.sign != trial.sign for each in findings):
        return True
    return any(not trial.remains_without(spell) for selection in its for spell in selection.past_spells())
