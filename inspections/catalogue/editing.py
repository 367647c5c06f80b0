"""An administrator's changes to the catalogue, each checked, audited and followed by a fresh reading of the records."""

from collections.abc import Iterator, Mapping
from functools import cache
from itertools import count
from typing import Any

from django.utils.text import slugify

from inspections.catalogue.models import ItemEdit, PendingEdit, Phrase, Settlement, VerdictEdit
from inspections.catalogue.store import OWN_KEY_PREFIX, current_catalogue, fields_of, item_with
from inspections.catalogue.tasks import start_rematch
from inspections.keys import key_of
from inspections.language.catalogue import Catalogue, Item, data_file, shipped_catalogue, verdict_wording
from inspections.language.matcher.tokens import spelt_out, units, words_only
from inspections.models import changing_records
from qizhongjixie.accounts import audit
from qizhongjixie.accounts.models import User
from qizhongjixie.messages import Message, Refusal

Fields = dict[str, Any]


def stored_fields(catalogue: Catalogue, key: str) -> Fields | None:
    item = catalogue.find(key)
    return fields_of(item, retired=key in catalogue.retired) if item else None


def new_key(name_en: str, taken: Mapping[str, Any]) -> str:
    stem = OWN_KEY_PREFIX + (slugify(name_en).replace("-", "_")[:48] or "item")
    return next(key for number in count(1) if (key := stem if number == 1 else f"{stem}_{number}") not in taken)


def word_problems(catalogue: Catalogue, edited: Mapping[str, Fields]) -> Iterator[tuple[str, Message]]:
    """For each edited item's key, its new words that would make the matcher misread other findings."""
    items = {**catalogue.items, **{key: item_with(key, fields) for key, fields in edited.items()}}
    owners: dict[tuple[str, ...], list[Item]] = {}
    for item in items.values():
        if not edited.get(item.key, {}).get("retired"):
            for spelling in {units(word) for word in (*item.words, *item.symptoms)}:
                owners.setdefault(spelling, []).append(item)
    for key, fields in edited.items():
        known = catalogue.items[key].words if key in catalogue.items else ()
        for word in () if fields["retired"] else [word for word in items[key].words if word not in known]:
            if problem := _word_problem(word, [item for item in owners[units(word)] if item.key != key]):
                yield key, problem


def save_item(key: str | None, changes: Fields, user: User | None) -> str:
    """Change some fields of an item, or add one if `key` is None. Returns its key."""
    with changing_records():
        catalogue = current_catalogue()
        key = key or new_key(changes["name_en"], catalogue.items | catalogue.retired)
        fields = (stored_fields(catalogue, key) or {"retired": False}) | changes
        for _, problem in word_problems(catalogue, {key: fields}):
            raise Refusal(problem)
        store_items(catalogue, {key: fields}, user)
    return key


def reset_item(key: str, user: User | None) -> None:
    """Resets an item to the shipped one, or deletes it if the site added it."""
    if shipped := shipped_catalogue().items.get(key):
        save_item(key, fields_of(shipped), user)
        return
    with changing_records():
        if Settlement.objects.filter(item=key).exists():
            raise Refusal(Message("Answers in the review queue name this item. Undo them first, or retire the item."))
        if before := stored_fields(current_catalogue(), key):
            ItemEdit.objects.filter(key=key).delete()
            Phrase.objects.filter(item=key).update(item="")
            summary = Message("Deleted the item %(item)s", item=key)
            audit.record(user, "catalogue.delete", summary, about=f"item:{key}", before=before)
            _read_records_again(user)


def store_items(catalogue: Catalogue, edited: Mapping[str, Fields], user: User | None) -> list[str]:
    """Store checked items, inside `changing_records`. Returns the keys of those that changed."""
    changed = []
    for key, fields in edited.items():
        before = stored_fields(catalogue, key)
        if fields != before:
            _store_item(key, fields)
            _audit_item(key, before, fields, user)
            changed.append(key)
    if changed:
        _read_records_again(user)
    return changed


def map_verdict(text: str, verdict: str, user: User | None, *, is_answer: bool = False) -> None:
    """Read `text` as one of the four verdicts or, if `verdict` is blank, as a verdict of its own.

    An answer of the review queue is kept even if it changes nothing, so that the queue does not ask again.
    """
    with changing_records():
        before = current_catalogue().verdict(text)
        key = key_of(*verdict_wording(text))
        if shipped_catalogue().verdict(text) == (verdict or text) and not is_answer:
            VerdictEdit.objects.filter(key=key).delete()
        else:
            VerdictEdit.objects.update_or_create(key=key, defaults={"text": text, "verdict": verdict})
        summary = Message("Changed how the verdict “%(text)s” is read", text=text)
        after = {"verdict": verdict or text}
        audit.record(
            user, "catalogue.verdict", summary, about=f"verdict:{key}", before={"verdict": before}, after=after
        )
        _read_records_again(user)


def _word_problem(word: str, other_owners: list[Item]) -> Message | None:
    if other_owners:
        other = other_owners[0]
        return Message(
            "“%(word)s” already belongs to %(zh)s (%(en)s). Remove it there first.",
            word=word,
            zh=other.name_zh,
            en=other.name_en,
        )
    if units(word) in _general_words() or not any(unit.isalpha() for unit in words_only(word)):
        return Message("“%(word)s” could stand in any finding, so it cannot name one item.", word=word)
    return None


@cache
def _general_words() -> set[tuple[str, ...]]:
    return {units(word) for listing in data_file("words").values() for word in spelt_out(listing)}


def _store_item(key: str, fields: Fields) -> None:
    shipped = stored_fields(shipped_catalogue(), key) or {}
    if changes := {name: value for name, value in fields.items() if shipped.get(name) != value}:
        ItemEdit.objects.update_or_create(key=key, defaults={"changes": changes})
    else:
        ItemEdit.objects.filter(key=key).delete()
    for model in (Phrase, Settlement):
        model.objects.filter(item=key).exclude(attribute=fields["attribute"]).update(attribute=fields["attribute"])


def _audit_item(key: str, before: Fields | None, after: Fields, user: User | None) -> None:
    if before is None:
        audit.record(user, "catalogue.add", Message("Added the item %(item)s", item=key), after=after)
        return
    names = [name for name in after if after[name] != before[name]]
    before, after = ({name: fields[name] for name in names} for fields in (before, after))
    summary = Message("Changed the item %(item)s", item=key)
    audit.record(user, "catalogue.edit", summary, about=f"item:{key}", before=before, after=after)


def _read_records_again(user: User | None) -> None:
    PendingEdit.objects.create()
    start_rematch(user)
