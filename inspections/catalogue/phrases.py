"""Storing each distinct finding once, with its place in the catalogue."""

from collections.abc import Sequence
from typing import NamedTuple

from inspections.catalogue.models import Phrase
from inspections.catalogue.store import current_matcher
from inspections.keys import key_of
from qizhongjixie.bulk import in_parts, insert_columns, next_id
from qizhongjixie.jobs.progress import SILENT, Progress


class Typed(NamedTuple):
    """A finding as the sheet gives it. With only a section, it is the failure of that whole attribute."""

    text: str
    note: str
    clause: str
    section: str
    stated: bool

    @property
    def key(self) -> int:
        return key_of(self.text, self.note, self.clause, self.section, str(int(self.stated)))


def phrase_ids(findings: Sequence[Typed], progress: Progress = SILENT) -> list[int]:
    """The phrase of each finding; new ones are matched and stored. Call it inside `changing_records`."""
    keys = [finding.key for finding in findings]
    ids: dict[int, int] = {}
    for part in in_parts(keys):
        ids.update(Phrase.objects.filter(key__in=part).values_list("key", "pk"))

    new = {key: finding for key, finding in zip(keys, findings, strict=True) if key not in ids}
    if new:
        matcher, first_id, rows = current_matcher(), next_id(Phrase), []
        for number, (key, typed) in enumerate(new.items()):
            progress(number / len(new))
            ids[key] = first_id + number
            if typed.text or typed.clause or typed.note:
                match = matcher.match(
                    typed.text, clause=typed.clause, attribute=typed.section, note=typed.note, stated=typed.stated
                )
                place = (match.attribute, match.item, match.is_defect, match.rectified)
            else:
                place = (typed.section, "", True, False)
            rows.append((ids[key], key, *typed, *place))
        fields = ("id", "key", *Typed._fields, "attribute", "item", "is_defect", "rectified")
        insert_columns(Phrase, dict(zip(fields, zip(*rows, strict=True), strict=True)))
    return [ids[key] for key in keys]
