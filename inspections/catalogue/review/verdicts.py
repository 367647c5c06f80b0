"""The stored inspections' verdicts that are none of the four, for the review queue."""

from collections import Counter
from typing import NamedTuple

from inspections.catalogue.models import VerdictEdit
from inspections.catalogue.store import current_catalogue
from inspections.language.attributes import VERDICT_NAMES
from inspections.language.catalogue import shipped_catalogue, verdict_wording
from inspections.models import Inspection, RecordsState
from qizhongjixie.database.bulk import read_batches
from qizhongjixie.database.id_filters import Selection, selected
from qizhongjixie.version_cache import remembered


class UnknownVerdict(NamedTuple):
    """A wording in its commonest spelling, how many current inspections have it, and the last of them."""

    text: str
    inspections: int
    inspection_id: int


def is_unknown(text: str) -> bool:
    """Whether the shipped catalogue does not know this verdict. The site's own edits are ignored."""
    return shipped_catalogue().verdict(text) not in ("", *VERDICT_NAMES)


def waiting_verdicts() -> list[UnknownVerdict]:
    """The commonest first. An answer takes one off the list at once, before the records are read again."""
    catalogue = current_catalogue()
    answered = set(map(verdict_wording, VerdictEdit.objects.values_list("text", flat=True)))
    stored = remembered("unknown verdicts", RecordsState.now().version, None, _stored_verdicts)
    return [
        verdict
        for verdict in stored
        if verdict_wording(verdict.text) not in answered and catalogue.verdict(verdict.text) not in VERDICT_NAMES
    ]


def answered_verdicts() -> list[VerdictEdit]:
    return [edit for edit in VerdictEdit.objects.order_by("-pk") if is_unknown(edit.text)]


def _stored_verdicts() -> list[UnknownVerdict]:
    """Grouped in Python, as MySQL would treat some different wordings as equal."""
    from inspections.search.records import INDEXER, current_records

    index = INDEXER.current()
    unknown = Selection("pk", current_records(index) & ~index.among("verdict", ["", *VERDICT_NAMES]))
    counts: Counter[str] = Counter()
    last: dict[str, int] = {}
    for batch in read_batches(selected(Inspection.objects.all(), unknown), ["verdict_text"]):
        counts.update(text for _, text in batch)
        last |= {text: pk for pk, text in batch}
    spellings: dict[tuple[str, ...], list[str]] = {}
    for text, _ in counts.most_common():
        spellings.setdefault(verdict_wording(text), []).append(text)
    found = [
        UnknownVerdict(texts[0], sum(counts[text] for text in texts), last[texts[0]]) for texts in spellings.values()
    ]
    return sorted(found, key=lambda verdict: (-verdict.inspections, verdict.text))
