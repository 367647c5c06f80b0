"""Matches the stored findings and verdicts again, against the current catalogue."""

from collections import defaultdict
from functools import cache

from inspections.catalogue.models import Phrase
from inspections.catalogue.phrases import changed_matches, store_matches
from inspections.catalogue.releases import note_all_read_again
from inspections.catalogue.resplitting import changed_splits, store_splits
from inspections.catalogue.review.answers import Answers, phrases_like
from inspections.catalogue.store import current_catalogue, current_matcher
from inspections.language.catalogue import Catalogue
from inspections.models import Inspection, changing_records
from qizhongjixie.accounts import audit
from qizhongjixie.accounts.models import User
from qizhongjixie.database.bulk import in_parts, read_batches
from qizhongjixie.jobs.progress import SILENT, Progress
from qizhongjixie.messages import Message


def rematch(user: User | None = None, progress: Progress = SILENT) -> None:
    """The slow part holds no lock, so it starts again if the catalogue was edited meanwhile."""
    matching = Message("Matching the findings")
    while True:
        matcher, answers = current_matcher(), Answers()
        splits = changed_splits(matcher, progress.part(0, 0.3, matching))
        matches = changed_matches(Phrase.objects.all(), matcher, answers, progress.part(0.3, 0.7, matching))
        verdicts = _changed_verdicts(matcher.catalogue, progress.part(0.7, 0.9, Message("Reading the verdicts")))
        with progress.publishing(), changing_records():
            if current_catalogue() != matcher.catalogue:
                continue
            store_matches(matches)
            if answered_meanwhile := Answers().differing_from(answers):
                store_matches(changed_matches(phrases_like(answered_meanwhile), matcher, Answers()))
            parted = store_splits(splits)
            for (verdict, rectified), ids in verdicts.items():
                for part in in_parts(ids):
                    Inspection.objects.filter(pk__in=part).update(verdict=verdict, rectified=rectified)
            note_all_read_again()
            changed = {"phrases": len(matches), "parted": parted, "verdicts": sum(map(len, verdicts.values()))}
            audit.record(user, "catalogue.rematch", Message("Read the stored records again"), after=changed)
            return


def _changed_verdicts(catalogue: Catalogue, progress: Progress) -> dict[tuple[str, bool], list[int]]:
    """Records whose verdict now reads differently. Compared here, as MySQL would treat some wordings as equal."""
    derive = cache(lambda text, result: (catalogue.verdict(text), catalogue.is_put_right(text, result)))
    changed = defaultdict(list)
    worded = Inspection.objects.exclude(verdict_text="", reinspection_result="")
    for batch in read_batches(worded, ["verdict_text", "reinspection_result", "verdict", "rectified"]):
        progress()
        for pk, text, result, verdict, rectified in batch:
            if (derived := derive(text, result)) != (verdict, bool(rectified)):
                changed[derived].append(pk)
    return changed
