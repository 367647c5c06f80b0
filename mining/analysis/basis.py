from typing import NamedTuple

from inspections.models import RecordsState
from mining.analysis.models import AnalysisState
from mining.associations.options import Thresholds
from mining.associations.service import site_thresholds
from mining.signals.service import METHOD as SIGNALS_METHOD
from mining.trees.models import METHOD as TREES_METHOD


class Basis(NamedTuple):
    """All that the fleet's analysis depends on."""

    records: RecordsState
    thresholds: Thresholds

    @classmethod
    def now(cls) -> "Basis":
        return cls(RecordsState.now(), site_thresholds())

    @property
    def key(self) -> str:
        return self._key_at(self.records.version)

    def is_met_by(self, state: AnalysisState) -> bool:
        never_had_records = not (self.records.inspections or state.records_version)
        return never_had_records or (state.basis == self.key and state.is_whole)

    def was_met_by(self, state: AnalysisState) -> bool:
        """Whether the stored analysis is complete and current, apart from later changes to the records."""
        return state.basis == self._key_at(state.records_version) and state.is_whole

    def _key_at(self, version: int) -> str:
        return " ".join(map(repr, (version, *self.thresholds, SIGNALS_METHOD, TREES_METHOD)))
