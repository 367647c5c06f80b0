"""Remembers what each of a hoist's tags measures, so that an answer holds for pages, commands and the API."""

from inspections.brakelogs.models import Hoist, KnownTag, digest
from inspections.brakelogs.reader.answers import LogAnswers, field_with_unit
from inspections.brakelogs.reader.memory import Memory, level
from inspections.brakelogs.reader.summary import ParsedLog
from inspections.tabular.text import spaceless


def remembered_tags(hoist: Hoist) -> Memory:
    tags = list(hoist.known_tags.all())
    answers = LogAnswers(columns={tag.name: tag.field for tag in tags})
    return Memory(answers, levels={tag.name: tag.level for tag in tags})


def remember_tags(hoist: Hoist, found: ParsedLog, is_file: bool) -> None:
    """Call with the hoist locked. A batch may cover only a parked hoist, so it never lowers a tag's level."""
    answered = [column for column in found.columns if column.rows is not None and column.answered]
    stored = {tag.key: tag for tag in hoist.known_tags.all()} if answered else {}
    for column in answered:
        key, unit = digest(hoist.pk, spaceless(column.name)), column.unit if column.unit_answered else None
        tag = stored.get(key) or KnownTag(hoist=hoist, key=key, name=column.name)
        field = field_with_unit(column.meaning, unit.symbol if unit else "")
        now, before = level(column, unit) if unit else 0, tag.level if field == tag.field else 0
        size = now if now and is_file else max(now, before)
        if (field, size) != (tag.field, tag.level):
            tag.field, tag.level = field, size
            tag.save()
