"""The columns of a download that hold the kept groupings."""

from collections.abc import Sequence

from django.utils.translation import gettext as _

from inspections.groups.display import groups_by_ids
from inspections.groups.models import kept_groupings
from inspections.groups.names import INSPECTOR, grouping_label
from inspections.language.headings.groupings import is_spare_heading, usual_grouping
from inspections.language.headings.other_kinds import meaning_in
from inspections.language.record_kinds import RecordKind
from inspections.reader.fields import TABLE_KINDS


class GroupColumns:
    def __init__(self, kind: str = RecordKind.STATUTORY, *, with_inspector: bool) -> None:
        self.kind = RecordKind(kind)
        self.names = [name for name in kept_groupings() if with_inspector or name != INSPECTOR]

    @property
    def headings(self) -> list[str]:
        """An unusual heading is written as "Group: X", so that the column is kept if the download is uploaded again."""
        marked = _("Group: %(heading)s")
        return [grouping_label(name) if self._is_usual(name) else marked % {"heading": name} for name in self.names]

    def cells(self, texts: Sequence[str]) -> dict[str, list[str]]:
        """For each of these `group_ids`."""
        return {text: [own.get(name, "") for name in self.names] for text, own in groups_by_ids(texts).items()}

    def _is_usual(self, name: str) -> bool:
        # The reader looks at a street's cells too, which may be addresses.
        if usual_grouping(name) in ("", INSPECTOR, "street") or not is_spare_heading(name):
            return name == INSPECTOR
        return self.kind not in TABLE_KINDS or meaning_in(self.kind, name).name in ("", "ignore")
