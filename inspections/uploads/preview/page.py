"""Builds the preview page's context from the stored preview, in the user's language."""

import json
from collections import Counter
from typing import Any

from django.utils.translation import get_language
from django.utils.translation import gettext as _

from inspections.catalogue.store import current_catalogue
from inspections.items import FoundItem
from inspections.language.attributes import ATTRIBUTE_NAMES, State
from inspections.language.record_kinds import RECORD_KIND_NAMES
from inspections.measurements.models import Measurement
from inspections.measurements.wording import over_limit, reading
from inspections.models import RecordsState, Understanding, Upload
from inspections.reader.answers import SheetAnswers
from inspections.reader.claims import CLAIM_NAMES, UNCLAIMED
from inspections.reader.fields import FIELD_NAMES
from inspections.reader.preview.summary import MOST_TABLES, Preview
from inspections.reader.records import GROUP_PREFIX
from inspections.records.describing import DETAILS, STATE_NAMES, label_of
from inspections.records.families import INSPECTION, all_counted, counted
from inspections.tabular.answers import ENCODING_NAMES
from inspections.tabular.limits import MOST_ROWS
from inspections.uploads import memory
from inspections.uploads.preview.answers import in_words
from inspections.uploads.preview.cells import SheetTable, tone_of
from inspections.uploads.preview.drawings import Position, Tab
from inspections.uploads.preview.form import CorrectionsForm
from inspections.uploads.preview.links import Links
from inspections.uploads.preview.menu import menu_choices, scope_names
from inspections.uploads.preview.shown_rows import sheet_page
from qizhongjixie.translations import say

MOST_WORDS_SHOWN = 24


def is_ready(upload: Upload) -> bool:
    """Whether a draft can be imported as it stands."""
    idle = upload.job is None or upload.job.is_finished
    understood = getattr(upload, "understanding", None)
    return upload.status == Upload.Status.DRAFT and idle and bool(understood and understood.is_ready)


def context_of(
    upload: Upload, understood: Understanding, preview: Preview, form: CorrectionsForm, at: Position
) -> dict[str, Any]:
    page = sheet_page(understood, at)
    links = Links(preview, understood.tabs, page)
    words = (each.word for table in preview.tables for each in table.words)
    kinds = {table.table_kind for table in preview.tables if page and table.place == page.tab["place"]}
    kind = kinds.pop() if len(kinds) == 1 else ""
    remembered = memory.used_in(upload, preview) if upload.status == Upload.Status.DRAFT else ()
    return {
        "preview": preview,
        "form": form,
        "effects": _effects(upload, understood),
        "summary": understood.summary,
        "measurements": [
            each | {"title": _subject(each).title, "reading": reading(_subject(each))}
            for each in understood.summary.get("measurements", ())
        ],
        "changes": _changes(upload, understood),
        "findings": _findings(understood),
        "questions": [(each, field, list(map(links.to, each.places))) for each, field in form.questions],
        "problems": [(each, field, links.to(each.place)) for each, field in form.problems],
        "skipped": [(row, links.to(row.place)) for row in preview.skipped],
        "given": in_words(form.given),
        "remembered": list(
            dict.fromkeys(given for each in remembered for given in in_words(SheetAnswers.from_json(each.answers)))
        ),
        "encodings": [say(ENCODING_NAMES.get(name)) or name for name in preview.encodings],
        "record_kinds": [say(RECORD_KIND_NAMES[kind]) for kind in preview.record_kinds],
        "words": _words(preview),
        "tabs": [_tab(tab, upload) for tab in sorted(understood.tabs, key=lambda tab: not tab["questioned"])],
        "page": page,
        "position": at,
        "table": page and SheetTable(page, links.asked_cells(), words, kind),
        "skip_sheet": page and json.dumps({"sheets": {page.tab["place"]: "skip"}}),
        "menu_choices": menu_choices(kind),
        "scopes": scope_names(),
        "most_rows": MOST_ROWS,
        "most_tabs": MOST_TABLES,
    }


def _tab(tab: Tab, upload: Upload) -> dict[str, Any]:
    member = tab["file"].removeprefix(upload.name).removeprefix("/")
    name = " › ".join(filter(None, (member, tab["sheet"]))) or upload.name
    return {**tab, "name": name, "address": Position(tab["place"]).query}


def _words(preview: Preview) -> list[dict[str, Any]]:
    """The file's result words, those in question and then the commonest first."""
    counts: Counter[tuple[str, str]] = Counter()
    for table in preview.tables:
        for each in table.words:
            counts[each.word, each.reading or UNCLAIMED] += each.count
    ranked = sorted(counts.most_common(), key=lambda counted: counted[0][1] != UNCLAIMED)[:MOST_WORDS_SHOWN]
    return [
        {"word": word, "claim": claim, "meaning": CLAIM_NAMES[claim], "tone": tone_of(claim), "count": count}
        for (word, claim), count in ranked
    ]


def _subject(value: dict[str, Any]) -> Measurement:
    fields = {name: value[name] for name in ("quantity", "name", "position", "unit", "value")}
    return Measurement(**fields, bound=value.get("bound", 0))


def _effects(upload: Upload, understood: Understanding) -> dict[str, Any] | None:
    """A draft that an earlier release read lacks the keys about kinds and measurements."""

    def wording(value: dict[str, Any]) -> str:
        assumed = value["nominal"] if value["limit_is_assumed"] else None
        return over_limit(_subject(value), value["limit"], assumed=assumed)

    effects = understood.effects
    return effects and effects | {
        "added": all_counted(effects.get("kinds_added", {})) or counted(effects["inspections_added"], upload.family),
        "earlier_file": {"family": INSPECTION} | (effects.get("earlier_file") or {}),
        "over_limit": [value | {"wording": wording(value)} for value in effects.get("over_limit", ())],
        **{
            name: [defect | {"item": FoundItem(**defect["item"])} for defect in effects.get(name, ())]
            for name in ("closed", "withdrawn_defects")
        },
        "is_out_of_date": effects["records_version"] != RecordsState.now().version,
    }


def _changes(upload: Upload, understood: Understanding) -> list[dict[str, Any]]:
    def shown(field: str, value: str) -> Any:
        if field == "record_kind":
            return say(RECORD_KIND_NAMES[value])
        return STATE_NAMES[State(value)] if value and field in ATTRIBUTE_NAMES else value

    names: dict[str, Any] = {name: say(label) for name, label in FIELD_NAMES.items()}
    names |= {name: label_of(name, upload.family) for name in ("report_no", "date", *DETAILS)}
    names["record_kind"] = _("Kind of record")
    return [
        change
        | {
            "differences": [
                (names.get(field) or field.removeprefix(GROUP_PREFIX), shown(field, old), shown(field, new))
                for field, old, new in change["differences"]
            ]
        }
        for change in understood.changes
    ]


def _findings(understood: Understanding) -> list[dict[str, Any]]:
    names = {key: item.name(get_language()) for key, item in current_catalogue().items.items()}
    return [
        finding | {"attribute": ATTRIBUTE_NAMES.get(finding["attribute"]), "item": names.get(finding["item"])}
        for finding in understood.findings
    ]
