from django.utils.translation import ngettext

from inspections.brakelogs.channels import channel
from mining.brakes.diagnosis.faults import label_name
from mining.brakes.models import BrakeModel
from mining.trees.vocabulary import GOOD, Vocabulary
from qizhongjixie.pages.numbers import count
from qizhongjixie.translations import say


class BrakeWords(Vocabulary):
    """The words in which a brake model's tree and comparison are shown."""

    def __init__(self, model: BrakeModel) -> None:
        super().__init__(model.run)
        self.normal_labels = model.rulebook.normal_labels

    def name(self, column: str) -> str:
        return say(channel(column).name)

    def unit(self, column: str) -> str:
        return channel(column).unit

    def outcome_name(self, label: str) -> str:
        return say(label_name(label))

    def colour(self, label: str) -> str:
        return GOOD if label in self.normal_labels else super().colour(label)

    def counted(self, cases: float) -> str:
        return ngettext("%(count)s reading", "%(count)s readings", round(cases)) % {"count": count(cases)}
