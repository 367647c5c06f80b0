"""The settings of a pretreatment, and of the training that follows it."""

from dataclasses import dataclass, field

from inspections.brakelogs.models import Hoist, LabelSpan, SensorLog, digest
from qizhongjixie.messages import Message

METHODS = {
    "tuned": Message("The better of the two, pruned by validation (recommended)"),
    "c45": Message("C4.5"),
    "kc45": Message("K_C4.5"),
    "kmeans": Message("K_C4.5 on K-means intervals, as in the paper"),
}


@dataclass(frozen=True)
class PretreatOptions:
    logs: list[int]
    label: str = ""  # a heading; empty for each log's fault label
    factor: str = ""  # a channel whose intervals are compared too, as in the paper's Table 2
    k: int = 4
    remove_spikes: bool = True
    remove_stuck: bool = True
    fill_gaps: bool = True
    by_cycle: bool = False  # a raw log is first reduced to one summary of each cycle

    def chosen_logs(self, hoist: Hoist) -> list[SensorLog]:
        """Those not withdrawn since, the earliest first."""
        wanted = set(self.logs)
        return [log for log in hoist.logs.current().reverse() if log.pk in wanted]

    def fingerprint(self, hoist: Hoist) -> str:
        """A hash of these settings and of all the data that they use."""
        spans = LabelSpan.objects.filter(log__hoist=hoist).order_by("pk").values_list("log", "pk")
        logs = [log.fingerprint for log in self.chosen_logs(hoist)]
        chosen_spans = [pk for log, pk in spans if log in self.logs]
        return digest(hoist.pk, self, logs, chosen_spans, sorted(hoist.limits.items()), hoist.setup)


@dataclass(frozen=True)
class TrainOptions:
    normal_labels: list[str] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)  # features
    method: str = "tuned"
