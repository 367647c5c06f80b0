"""Exports the catalogue as a spreadsheet, and imports an edited one."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from django.conf import settings
from django.utils import translation
from django.utils.translation import gettext as _

from inspections.catalogue.editing import Fields, new_key, store_items, stored_fields, word_problems
from inspections.catalogue.forms import SEVERITY_NAMES, IfChanged, ItemForm, attribute_choices
from inspections.catalogue.stamps import item_values
from inspections.catalogue.store import OWN_KEY_PREFIX, current_catalogue
from inspections.keys import digest
from inspections.language.attributes import ATTRIBUTES
from inspections.language.catalogue import Catalogue, shipped_catalogue
from inspections.models import changing_records
from inspections.tabular.text import spaceless
from qizhongjixie.accounts.models import User
from qizhongjixie.accounts.stale import last_change
from qizhongjixie.messages import Message, Refusal
from qizhongjixie.translations import say

if TYPE_CHECKING:
    from inspections.tabular.grid import Grid

LARGEST_FILE = 2 * 2**20
MOST_ITEMS = 2000
HEADING_WITHIN = 10
MARK_DIGITS = 6

_OWN_KEY = re.compile(rf"{OWN_KEY_PREFIX}[a-z0-9_]{{1,56}}")
_FLAGS = {"": False} | dict.fromkeys(("0", "no", "n", "false", "否"), False)
_FLAGS |= dict.fromkeys(("1", "yes", "y", "true", "是", "√"), True)
_GUARDED_FORMULA = re.compile(r"^'(?=[=+\-@＝＋－＠])")  # as the CSV download writes it


class BadRows(Refusal):
    def __init__(self, problems: list[tuple[int, str]]) -> None:
        super().__init__(Message("Nothing was imported. Correct these rows, and import the file again."))
        self.problems = sorted(problems)


def headings() -> dict[str, str]:
    labels = {name: str(field.label) for name, field in ItemForm().fields.items()}
    return {"key": _("Key"), **labels, "retired": _("Retired"), "stamp": _("Download mark")}


def rows_of(catalogue: Catalogue) -> Iterator[list[Any]]:
    names, columns = dict(attribute_choices()), headings()
    items = sorted((catalogue.items | catalogue.retired).values(), key=lambda item: ATTRIBUTES.index(item.attribute))
    for item in items:
        values = ItemForm.values_of(stored_fields(catalogue, item.key) or {})
        values |= {"key": item.key, "attribute": names[item.attribute], "stamp": "-".join(_marks(values).values())}
        yield [_cell(values[name]) for name in columns]


def import_catalogue(name: str, data: bytes, user: User | None, if_changed: IfChanged = IfChanged.ALL) -> list[str]:
    """Store every row or none, and return the keys that changed. Items and columns that the file lacks stay."""
    rows = list(_rows_in(name, data))
    with changing_records():
        reading = _Reading(current_catalogue(), if_changed)
        for number, cells, numeric in rows:
            reading.take(number, cells, numeric)
        for key, problem in word_problems(reading.catalogue, reading.edited):
            reading.problems.append((reading.row_of[key], say(problem)))
        if reading.problems:
            raise BadRows(reading.problems)
        return store_items(reading.catalogue, reading.edited, user)


def _cell(value: Any) -> Any:
    if isinstance(value, bool):
        return _("Yes") if value else _("No")
    return ", ".join(value) if isinstance(value, list) else value


def _marks(values: Fields) -> dict[str, str]:
    """A short digest of each field, by which an import tells the cells that were edited in the file."""
    return {name: f"x{digest(json.dumps(values[name])).hex()[:MARK_DIGITS]}" for name in sorted(values)}


def _meanings() -> tuple[dict[str, str], dict[str, dict[str, str]]]:
    """The field of each heading, and the value of each word in a column of choices, in every language."""
    fields: dict[str, str] = {}
    choices: dict[str, dict[str, str]] = {"attribute": {}, "severity": {}}
    for language, _name in settings.LANGUAGES:
        with translation.override(language):
            fields |= {spaceless(text): name for name, label in headings().items() for text in (name, label)}
            choices["attribute"] |= {
                spaceless(text): key for key, label in attribute_choices() for text in (key, label)
            }
            choices["severity"] |= {spaceless(str(label)): str(level) for level, label in SEVERITY_NAMES.items()}
    return fields, choices


def _rows_in(name: str, data: bytes) -> Iterator[tuple[int, dict[str, str], set[str]]]:
    """Each row's number, its cells by field, and the fields whose cells the workbook holds as numbers."""
    from inspections.tabular.formats.files import read_grids

    if len(data) > LARGEST_FILE:
        raise Refusal(Message("A catalogue file may hold at most %(size)s MB.", size=LARGEST_FILE >> 20))
    fields, choices = _meanings()
    grid, top, columns = _table_in(read_grids(name, data), fields)
    if len(grid) - top - 1 > MOST_ITEMS:
        raise Refusal(Message("A catalogue file may hold at most %(count)s items.", count=MOST_ITEMS))
    for position in range(top + 1, len(grid)):
        row = grid.row(position)
        cells = {name: _GUARDED_FORMULA.sub("", row[at].strip()) for name, at in columns.items()}
        numeric = {name for name, at in columns.items() if row[at] in grid.columns[at].stored_as_numbers}
        cells |= {
            name: words.get(spaceless(cells[name]), cells[name]) for name, words in choices.items() if name in cells
        }
        if any(cells.values()):
            yield int(grid.rows[position]), cells, numeric


def _table_in(grids: Iterator["Grid"], fields: dict[str, str]) -> tuple["Grid", int, dict[str, int]]:
    for grid in grids:
        for top in range(min(len(grid), HEADING_WITHIN)):
            texts = [text for text in grid.row(top) if text.strip()]
            named = [fields.get(spaceless(text)) for text in texts]
            if len(set(named) - {None}) < 2 or not {"key", "name_zh", "name_en"} & set(named):
                continue
            if odd := [text for text, name in zip(texts, named, strict=True) if not name or named.count(name) > 1]:
                raise Refusal(Message("These headings are unknown or repeated: %(headings)s.", headings=odd))
            return grid, top, {fields[spaceless(text)]: at for at, text in enumerate(grid.row(top)) if text.strip()}
    raise Refusal(Message("The file lacks the catalogue's headings. Download the catalogue, and edit that file."))


@dataclass
class _Reading:
    catalogue: Catalogue
    if_changed: IfChanged
    edited: dict[str, Fields] = field(default_factory=dict)
    row_of: dict[str, int] = field(default_factory=dict)
    problems: list[tuple[int, str]] = field(default_factory=list)

    def take(self, number: int, cells: dict[str, str], numeric: set[str]) -> None:
        key = cells.get("key") or self._key_by_name(cells)
        before = stored_fields(self.catalogue, key)
        values = (ItemForm.values_of(before) if before else {"severity": 2}) | cells
        flags = {name: _FLAGS.get(spaceless(str(values.get(name, "")))) for name in ("major_hazard", "retired")}
        form = ItemForm({name: _cell(value) for name, value in values.items()} | flags)
        labels = headings()
        problems = [f"{labels[name]}: {error}" for name, errors in form.errors.items() for error in errors]
        yes_or_no = _("Write yes or no.")
        problems += [f"{labels[name]}: {yes_or_no}" for name, flag in flags.items() if flag is None]
        problems += self._key_problems(key, is_known=before is not None)
        problems += [
            _("%(column)s: Excel holds %(text)s as a number, and drops a last zero. Format the cell as text.")
            % {"column": labels[name], "text": cells[name]}
            for name in numeric
            if name.startswith("clauses") and re.fullmatch(r"\d+\.\d", cells[name])
        ]
        if before and not problems and self.if_changed != IfChanged.ALL:
            problems = self._catch_up(key, form.cleaned_data, flags, cells.get("stamp", ""))
        self.problems += [(number, problem) for problem in problems]
        self.row_of.setdefault(key, number)
        if not problems:
            self.edited[key] = form.changes(before) | {"retired": flags["retired"]}

    def _catch_up(self, key: str, typed: Fields, flags: Fields, stamp: str) -> list[str]:
        """Handles site edits made since the download: reports conflicting cells, or keeps the site's values."""
        stored = item_values(self.catalogue, key)
        now, wanted = _marks(stored), _marks(typed | flags)
        has_stamp = len(marks := stamp.split("-")) == len(now)
        # A row with no stamp is assumed to predate all of this site's edits.
        seen = dict(zip(now, marks, strict=True)) if has_stamp else _marks(item_values(shipped_catalogue(), key))
        undone = [name for name in now if now[name] not in (seen.get(name), wanted[name])]
        if self.if_changed == IfChanged.EDITED:
            for name in undone if has_stamp else ():
                if wanted[name] == seen[name]:
                    (flags if name == "retired" else typed)[name] = stored[name]
            return []
        stored["attribute"] = dict(attribute_choices())[stored["attribute"]]
        text = _("%(column)s is now “%(value)s”, and this file would replace that. Choose above what to do.")
        problems = [text % {"column": headings()[name], "value": _cell(stored[name])} for name in undone]
        return [*problems, say(author)] if problems and (author := last_change(f"item:{key}")) else problems

    def _key_by_name(self, cells: dict[str, str]) -> str:
        """A row without a key is the item of that name, so that importing a file twice adds nothing."""
        known = self.catalogue.items | self.catalogue.retired
        names = {name: cells[name] for name in ("name_zh", "name_en") if name in cells}
        for item in known.values() if names else ():
            if all(getattr(item, name) == text for name, text in names.items()):
                return item.key
        return new_key(cells.get("name_en", ""), known | self.row_of)

    def _key_problems(self, key: str, *, is_known: bool) -> list[str]:
        if key in self.row_of:
            return [_("This item is in row %(row)s too.") % {"row": self.row_of[key]}]
        if not is_known and not _OWN_KEY.fullmatch(key):
            return [_("No item has the key “%(key)s”. Leave the key blank to add an item.") % {"key": key}]
        return []
