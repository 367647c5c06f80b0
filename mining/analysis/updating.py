"""Updates the fleet's figures, signals, dataset, rules and tree to match the records."""

from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

from django.utils import timezone

from mining.analysis.basis import Basis
from mining.analysis.current import FleetAnalysis
from mining.analysis.models import AnalysisState, changing_analysis
from mining.analysis.superseded import remove_superseded
from mining.associations.service import mine
from mining.fleet.refresh.full import refresh_fleet
from mining.preprocessing.models import Dataset
from mining.preprocessing.options import Options
from mining.preprocessing.service import preprocess
from mining.signals.funnels import store_funnel
from mining.signals.service import search_signals
from mining.trees.service import train
from qizhongjixie.accounts import audit
from qizhongjixie.jobs.progress import SILENT, Progress
from qizhongjixie.messages import Refusal

Part = TypeVar("Part")


def analyse_fleet(progress: Progress = SILENT) -> FleetAnalysis:
    """Update the analysis in this process. Stored parts are reused, so interrupted work resumes."""
    basis = Basis.now()
    if not basis.is_met_by(AnalysisState.now()):
        # Not audited: it is all derived, and the change that caused it is already in the audit trail.
        with audit.unrecorded():
            _update(basis, progress)
    state = AnalysisState.now()
    return FleetAnalysis(state, Basis.now().is_met_by(state))


def _update(basis: Basis, progress: Progress) -> None:
    refresh_fleet(progress.part(0, 0.3))
    signals = _or_refusal(partial(search_signals, progress.part(0.3, 0.45)))
    store_funnel()
    dataset = _or_refusal(partial(_dataset, basis, progress.part(0.45, 0.65)))
    # If the dataset was refused, the rules and the tree are refused for the same reason.
    rules: Any = dataset
    tree: Any = dataset
    if isinstance(dataset, Dataset):
        remove_superseded()
        settings: dict[str, Any] = {"level": dataset.natural_level, **basis.thresholds._asdict()}
        rules = _or_refusal(partial(mine, dataset, **settings, progress=progress.part(0.65, 0.75)))
    _publish(basis, progress, signals=signals, dataset=dataset, rules=rules)
    if isinstance(dataset, Dataset):
        tree = _or_refusal(partial(train, dataset, progress=progress.part(0.75, 0.95)))
    # Publish the rules again, in case another process has meanwhile published rules for other thresholds.
    _publish(basis, progress, dataset=dataset, rules=rules, tree=tree)
    remove_superseded()


def _or_refusal(make: Callable[[], Part]) -> Part | Refusal:
    try:
        return make()
    except Refusal as refusal:
        return refusal


def _dataset(basis: Basis, progress: Progress) -> Dataset:
    made = Dataset.objects.filter(automatic=True, records_version=basis.records.version).first()
    return made or preprocess(Options(), progress=progress, automatic=True)


def _publish(basis: Basis, progress: Progress, **parts: Any) -> None:
    """Record these parts as the current ones. The tree comes last, and completes the analysis."""
    with progress.publishing(), changing_analysis() as state:
        if state.records_version > basis.records.version:
            return
        state.records_version = basis.records.version
        for name, part in parts.items():
            state.refusals.pop(name, None)
            if isinstance(part, Refusal):
                state.refusals[name] = part.message.to_json()
            if name != "signals":
                setattr(state, name, None if isinstance(part, Refusal) else part)
        state.basis = ""
        if "tree" in parts:
            state.basis, state.finished_at = basis.key, timezone.now()
