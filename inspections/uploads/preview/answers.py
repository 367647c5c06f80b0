"""Lists the answers given so far in words, so that each can be undone separately."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from django.utils.translation import gettext as _

from inspections.keys import digest
from inspections.reader.answers import SheetAnswers
from inspections.tabular.answers import split_row
from qizhongjixie.accounts.trail import Detail, Details
from qizhongjixie.translations import say


class Given(NamedTuple):
    """One answer. `key` comes from its subject, not its position, so a stale page cannot undo another answer."""

    key: str
    subject: str
    meaning: str


def in_words(answers: SheetAnswers) -> list[Given]:
    return [Given(_key(name, about), *_words(name, about, value)) for name, about, value in _each(answers)]


def answer_values(answers: SheetAnswers) -> dict[str, list[list[Any]]]:
    """The answers as values for the stamp that detects a stale page."""
    return {"answers": sorted(map(list, _each(answers)))}


def answer_details() -> Details:
    return {"answers": Detail(_("Answers"), lambda given: [" = ".join(_words(*each)) for each in given])}


def without(answers: SheetAnswers, key: str) -> SheetAnswers:
    kept = answers.to_json()
    for name, about, _value in _each(answers):
        if _key(name, about) != key:
            continue
        if isinstance(kept[name], dict):
            del kept[name][about]
        elif isinstance(kept[name], list):
            kept[name].remove(about)
        else:
            del kept[name]
    return SheetAnswers(**kept)


def _each(answers: SheetAnswers) -> Iterator[tuple[str, str, Any]]:
    for name, value in answers.to_json().items():
        if isinstance(value, dict):
            yield from ((name, about, meaning) for about, meaning in value.items())
        elif isinstance(value, list):
            yield from ((name, row, "") for row in value)
        else:
            yield name, "", value


def _key(name: str, about: str) -> str:
    return digest(f"{name} {about}").hex()


def _words(name: str, about: str, value: str) -> tuple[str, str]:
    if name in row_choices():
        sheet, row = split_row(about)
        return _on_sheet(_("Row %(row)s") % {"row": row}, sheet), row_choices()[name]
    choices = SheetAnswers.options()[name].choices
    meaning = say(choices[value]) if choices else value or _("(blank)")
    if name == "findings":
        meaning = _("A finding of %(inspection)s") % {"inspection": value}
    if name in ("cells", "findings"):
        sheet, _colon, cell = about.rpartition(":")
        return _on_sheet(_("Cell %(cell)s") % {"cell": cell}, sheet), meaning
    subjects = {
        "columns": _("Column “%(name)s”"),
        "words": _("Every “%(name)s”") if about else _("Every blank result"),
        "kinds": _("Records called “%(name)s”"),
        "clauses": _("Clause %(name)s"),
        "reports": _("Report %(name)s"),
        "units": _("Unit of “%(name)s”"),
        "sheets": _("Sheet “%(name)s”"),
    }
    return subjects[name] % {"name": about} if name in subjects else setting_names().get(name, ""), meaning


def _on_sheet(subject: str, sheet: str) -> str:
    return f"{sheet} › {subject}" if sheet else subject


def row_choices() -> dict[str, str]:
    return {"skip_rows": _("Leave it out"), "header_rows": _("It has the headings"), "read_rows": _("Import it")}


def setting_names() -> dict[str, str]:
    """Labels of the settings that apply to the whole file."""
    return {
        "layout": _("Layout"),
        "dates": _("Order of dates"),
        "encoding": _("Text encoding"),
        "bad_dates": _("Dates that cannot be read"),
        "damaged_codes": _("Codes that Excel has cut"),
        "conflicts": _("An inspection entered twice"),
        "kind": _("Kind of record"),
        "odd_dates": _("Dates that cannot be right"),
        "all_reports": _("Report numbers that are stored already"),
        "odd_stops": _("Stops whose length is in doubt"),
        "bad_values": _("Values that cannot be read"),
        "totals": _("Totals that disagree"),
    }
