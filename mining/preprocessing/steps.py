"""The steps of preprocessing, in the order in which they run."""

from enum import StrEnum

from django.utils.translation import gettext_lazy as _


class Step(StrEnum):
    DUPLICATES = "duplicates"
    OTHER_KINDS = "other_kinds"
    OUT_OF_SCOPE = "out_of_scope"
    REINSPECTIONS = "reinspections"
    SAME_DAY = "same_day"
    IGNORED = "ignored"
    MERGED = "merged"
    LEFT_OUT = "left_out"
    DROPPED = "dropped"
    POOLED = "pooled"
    FILLED = "filled"
    UNCLASSIFIED = "unclassified"
    SUPERSEDED = "superseded"

    @property
    def label(self) -> str:
        return str(_LABELS[self])


_LABELS = {
    Step.DUPLICATES: _("Had exact duplicates, which count once"),
    Step.OTHER_KINDS: _("Removed: another kind of record"),
    Step.OUT_OF_SCOPE: _("Removed: outside the chosen dates or groups"),
    Step.REINSPECTIONS: _("Removed: re-inspections"),
    Step.SAME_DAY: _("Removed: another inspection of that crane on that day"),
    Step.IGNORED: _("Changed: a finding was ignored as harmless"),
    Step.MERGED: _("Changed: a finding was merged with others"),
    Step.LEFT_OUT: _("Changed: a defect was in an attribute that is left out"),
    Step.DROPPED: _("Removed: something was not tested"),
    Step.POOLED: _("Changed: a rare fault value was pooled"),
    Step.FILLED: _("Changed: a missing value was filled"),
    Step.UNCLASSIFIED: _("Not in the categorical table: the verdict is neither of the two that ask for rectification"),
    Step.SUPERSEDED: _("Kept as these uploads have them, though a later upload corrects them"),
}
