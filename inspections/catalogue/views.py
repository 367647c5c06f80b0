"""The pages of the catalogue itself."""

from typing import Any

from django.contrib import messages
from django.http import Http404, HttpResponse, StreamingHttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import get_language
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from inspections.catalogue import editing, spreadsheet
from inspections.catalogue.forms import (
    SEVERITY_NAMES,
    ItemForm,
    ItemSearchForm,
    SpreadsheetForm,
    TrialForm,
    VerdictForm,
)
from inspections.catalogue.labels import DOUBT_REASONS, attribute_label, place_label
from inspections.catalogue.models import VerdictEdit
from inspections.catalogue.releases import records_are_outdated
from inspections.catalogue.stamps import item_values, shared_item, shared_verdict, verdict_key, verdict_values
from inspections.catalogue.store import current_catalogue, current_matcher
from inspections.catalogue.tasks import rematch_records, start_rematch
from inspections.language.attributes import ATTRIBUTES, VERDICT_NAMES
from inspections.language.catalogue import EDITIONS, Catalogue, Item, shipped_catalogue, verdict_wording
from inspections.language.matcher.qualifiers import ABOUT_WORDS
from inspections.language.matcher.tokens import is_blank
from inspections.models import verdict_name
from inspections.records.choices import known_values
from inspections.tabular.text import simplified
from qizhongjixie.accounts.access import SignedInRequest, needs
from qizhongjixie.accounts.once import once
from qizhongjixie.accounts.roles import Ability
from qizhongjixie.files.exports import table_response
from qizhongjixie.messages import Refusal
from qizhongjixie.translations import say


def _page(request: SignedInRequest, name: str, context: dict[str, Any]) -> HttpResponse:
    pending = records_are_outdated()
    job = rematch_records.unfinished().first() if pending else None
    return render(request, f"catalogue/{name}.html", {"tab": name, "pending": pending, "rematch_job": job, **context})


def _shown(item: Item, catalogue: Catalogue) -> dict[str, Any]:
    shipped = shipped_catalogue().items.get(item.key)
    name = item.name(get_language())
    return {
        "item": item,
        "name": name,
        "other_name": item.name_en if name == item.name_zh else item.name_zh,
        "severity": SEVERITY_NAMES[item.severity],
        "clauses": [(title, ", ".join(item.clauses.get(edition, ()))) for edition, title in EDITIONS.items()],
        "retired": item.key in catalogue.retired,
        "added": shipped is None,
        "edited": shipped is not None and shipped != item,
    }


def _item_or_404(catalogue: Catalogue, key: str) -> Item:
    if item := catalogue.find(key):
        return item
    raise Http404


def _mentions(item: Item, search: str) -> bool:
    texts = (
        item.key,
        *item.words,
        *item.symptoms,
        *(number for numbers in item.clauses.values() for number in numbers),
    )
    return any(simplified(search) in simplified(text) for text in texts)


@needs(Ability.READ)
def item_list(request: SignedInRequest) -> HttpResponse:
    catalogue, form = current_catalogue(), ItemSearchForm(request.GET)
    form.is_valid()
    search, only = form.cleaned_data.get("search", ""), form.cleaned_data.get("attribute")
    items = [item for item in (catalogue.items | catalogue.retired).values() if _mentions(item, search)]
    sections = [
        (attribute_label(attribute), rows)
        for attribute in ([only] if only else ATTRIBUTES)
        if (rows := [_shown(item, catalogue) for item in items if item.attribute == attribute])
    ]
    return _page(request, "items", {"form": form, "sections": sections, "editions": EDITIONS.values()})


@needs(Ability.READ)
def item_detail(request: SignedInRequest, key: str) -> HttpResponse:
    catalogue = current_catalogue()
    item = _item_or_404(catalogue, key)
    context = {"attribute": attribute_label(item.attribute), "stored": item_values(catalogue, key)}
    return _page(request, "item", _shown(item, catalogue) | context)


@needs(Ability.CONFIGURE)
@once
def item_form(request: SignedInRequest, key: str | None = None) -> HttpResponse:
    catalogue = current_catalogue()
    shown = _shown(_item_or_404(catalogue, key), catalogue) if key else {}
    before = editing.stored_fields(catalogue, key or "")
    form = ItemForm(request.POST if request.method == "POST" else None)
    if key:
        form.edits(shared_item(key), item_values(catalogue, key))
    if form.is_valid():
        try:
            with form.saving():
                saved = editing.save_item(key, form.changes(before), request.user)
        except Refusal as refusal:
            form.add_error(None, say(refusal.message))
        else:
            messages.success(request, _("The item was saved."))
            return redirect("catalogue:item", saved)
    return _page(request, "item_form", {"form": form, **shown})


@needs(Ability.CONFIGURE)
@require_POST
def item_action(request: SignedInRequest, key: str, action: str) -> HttpResponse:
    _item_or_404(current_catalogue(), key)
    try:
        if action == "reset":
            with shared_item(key).as_shown(request.POST):
                editing.reset_item(key, request.user)
        else:
            editing.save_item(key, {"retired": action == "retire"}, request.user)
    except Refusal as refusal:
        messages.error(request, say(refusal.message))
    if current_catalogue().find(key):
        return redirect("catalogue:item", key)
    messages.success(request, _("The item was deleted."))
    return redirect("catalogue:items")


@needs(Ability.READ, to_change=Ability.CONFIGURE)
def verdicts(request: SignedInRequest) -> HttpResponse:
    form = VerdictForm(request.POST if request.method == "POST" else None)
    form.edits(shared_verdict(request.POST.get("text", "")), shown={})
    if form.saved_by(lambda: editing.map_verdict(user=request.user, **form.cleaned_data)):
        messages.success(request, _("The verdict's meaning was saved."))
        return redirect("catalogue:verdicts")
    catalogue = current_catalogue()
    edits = {edit.key: edit for edit in VerdictEdit.objects.order_by("pk")}
    texts = [*known_values("verdict_text"), *(edit.text for edit in edits.values())]
    distinct = {verdict_wording(text): text for text in texts if not is_blank(text)}.values()
    known = [
        (verdict_name(verdict), [text for text in catalogue.verdicts if catalogue.verdict(text) == verdict])
        for verdict in VERDICT_NAMES
    ]
    rows = [_mapping(text, catalogue) | {"stored": verdict_values(edits.get(verdict_key(text)))} for text in distinct]
    for row in rows:  # a refused choice stays in its row
        row["chosen"] = form["verdict"].data if row["text"] == form["text"].data else row["verdict"]
    return _page(request, "verdicts", {"form": form, "rows": rows, "known": known})


def _mapping(text: str, catalogue: Catalogue) -> dict[str, Any]:
    readings = (catalogue.verdict(text), shipped_catalogue().verdict(text))
    now, shipped = (verdict if verdict in VERDICT_NAMES else "" for verdict in readings)
    return {"text": text, "verdict": now, "name": verdict_name(now), "shipped": shipped, "edited": now != shipped}


@needs(Ability.READ)
def trial(request: SignedInRequest) -> HttpResponse:
    form, findings = TrialForm(request.GET or None), []
    if form.is_valid():
        matcher = current_matcher()
        for text in matcher.split(form.cleaned_data["text"]):
            match, doubt = matcher.read(text)
            unknown = matcher.unknown_words(text) if doubt in ABOUT_WORDS else []
            findings.append((text, place_label(match, matcher.catalogue), DOUBT_REASONS.get(doubt), unknown))
    return _page(request, "trial", {"form": form, "findings": findings})


@needs(Ability.READ)
def download(request: SignedInRequest) -> StreamingHttpResponse:
    headings, rows = list(spreadsheet.headings().values()), list(spreadsheet.rows_of(current_catalogue()))
    return table_response("catalogue", request.GET.get("format", "csv"), headings, rows)


@needs(Ability.CONFIGURE)
def import_spreadsheet(request: SignedInRequest) -> HttpResponse:
    form = SpreadsheetForm(request.POST, request.FILES) if request.method == "POST" else SpreadsheetForm()
    problems = []
    if form.is_valid():
        file = form.cleaned_data["file"]
        try:
            data = file.read(spreadsheet.LARGEST_FILE + 1)
            changed = spreadsheet.import_catalogue(file.name, data, request.user, form.cleaned_data["if_changed"])
        except Refusal as refusal:
            form.add_error(None, say(refusal.message))
            problems = refusal.problems if isinstance(refusal, spreadsheet.BadRows) else []
        else:
            messages.success(
                request, _("The file was imported. Items added or changed: %(count)s.") % {"count": len(changed)}
            )
            return redirect("catalogue:items")
    return _page(request, "import", {"form": form, "problems": problems})


@needs(Ability.CONFIGURE)
@require_POST
def rematch(request: SignedInRequest) -> HttpResponse:
    return redirect(start_rematch(request.user))
