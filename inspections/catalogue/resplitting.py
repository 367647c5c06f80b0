"""Splits stored findings that the matcher now reads as several, for example after a part joins the catalogue."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from copy import copy

from django.db import models

from inspections.catalogue.models import Phrase
from inspections.catalogue.phrases import Wordings, phrase_ids
from inspections.catalogue.review.answers import Answers
from inspections.catalogue.typed import Typed
from inspections.language.matcher.matching import Matcher
from inspections.models import Finding
from inspections.search.models import records_written
from qizhongjixie.database.bulk import in_parts, read_batches
from qizhongjixie.jobs.progress import SILENT, Progress


def changed_splits(matcher: Matcher, progress: Progress = SILENT) -> dict[int, list[Typed]]:
    """By id, the pieces of each phrase that has several now."""
    changed, written = {}, Phrase.objects.filter(stated=False)
    done, total = 0, written.count()
    for batch in read_batches(written, ["text", "note", "clause", "section"]):
        for pk, text, note, clause, section in batch:
            progress(min(done := done + 1, total) / total)
            if len(pieces := matcher.split_with_clauses(text, clause)) > 1:
                changed[pk] = [Typed(piece, note, cited, section, stated=False) for piece, cited in pieces]
    return changed


def store_splits(splits: Mapping[int, Sequence[Typed]]) -> int:
    """Call it inside `changing_records`. Returns how many findings were split.

    A finding that a person has answered for or closed stays whole, as their word was about the whole.
    """
    answers, wordings, parted = Answers(), Wordings(), 0
    for part in in_parts(list(splits)):
        ids = [pk for pk, phrase in Phrase.objects.in_bulk(part).items() if not answers.deciding(phrase.keys)]
        decided = set(_decisions(ids))
        found = Finding.objects.filter(phrase__in=ids).annotate(identity=models.F("inspection__identity"))
        wholes = [each for each in found.order_by("pk") if (each.identity, each.phrase_id) not in decided]
        pieces = [piece for pk in dict.fromkeys(each.phrase_id for each in wholes) for piece in splits[pk]]
        id_of = dict(zip(pieces, phrase_ids(pieces, wordings), strict=True))
        for batch in in_parts(wholes):
            _replace(batch, {each.phrase_id: [id_of[piece] for piece in splits[each.phrase_id]] for each in batch})
        parted += len(wholes)
    return parted


def _decisions(phrases: Sequence[int]) -> Iterator[tuple[int, int]]:
    """The (inspection identity, phrase) of each row in another app that refers to one finding."""
    for relation in Phrase._meta.get_fields(include_hidden=True):
        if isinstance(relation, models.ManyToOneRel) and hasattr(relation.related_model, "identity"):
            rows = relation.field.model._default_manager.filter(**{f"{relation.field.name}__in": phrases})
            yield from rows.values_list("identity", relation.field.name)


def _replace(wholes: Sequence[Finding], pieces: Mapping[int, list[int]]) -> None:
    """Replaces findings with their pieces. If an inspection then has a phrase twice, the open one is kept."""
    Finding.objects.filter(pk__in=[whole.pk for whole in wholes]).delete()
    held: dict[int, dict[int, Finding]] = defaultdict(dict)
    for finding in Finding.objects.filter(inspection__in={whole.inspection_id for whole in wholes}):
        held[finding.inspection_id][finding.phrase_id] = finding
    replaced = []
    for whole in wholes:
        for phrase in pieces[whole.phrase_id]:
            twin = held[whole.inspection_id].get(phrase)
            if twin is None or (twin.is_closed and not whole.is_closed):
                replaced += [twin.pk] if twin and twin.pk else []
                piece = held[whole.inspection_id][phrase] = copy(whole)
                piece.pk, piece.phrase_id = None, phrase
    Finding.objects.filter(pk__in=replaced).delete()
    new = [finding for findings in held.values() for finding in findings.values() if finding.pk is None]
    Finding.objects.bulk_create(new, batch_size=100)
    records_written({whole.inspection_id for whole in wholes})
