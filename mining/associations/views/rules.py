"""One rule: its evidence, its mark, and the inspections behind it."""

import re
from typing import TYPE_CHECKING, Any

from django.contrib import messages
from django.http import Http404, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from inspections.models import Inspection
from mining.associations.by_year_and_group import breakdowns
from mining.associations.downloads import inspection_table
from mining.associations.forms import MarkForm
from mining.associations.marking import mark_rule, shared_mark, version_of
from mining.associations.models import (
    AssociationRule,
    AssociationRun,
    joined_keys,
    rule_name,
    split_keys,
)
from mining.associations.sentences import described
from mining.associations.views import run_or_404
from mining.preprocessing.presenting import with_groups
from qizhongjixie.accounts.access import SignedInRequest, needs
from qizhongjixie.accounts.roles import Ability
from qizhongjixie.files.exports import table_response
from qizhongjixie.pages.paging import numbered_page

if TYPE_CHECKING:
    from mining.associations.evidence import Rows

PAGE_INSPECTIONS = 20
# The cells of the two-by-two table, in `Tally.cells`' order: whether each has the antecedent and the consequent.
CELLS = {
    "both": (True, True, _("Inspections with both sides")),
    "if": (True, False, _("Inspections with the “if” side only")),
    "then": (False, True, _("Inspections with the “then” side only")),
    "neither": (False, False, _("Inspections with neither side")),
}


@needs(Ability.READ, to_change=Ability.ANNOTATE)
def detail(request: SignedInRequest, pk: int, number: int) -> HttpResponse:
    rule = _successor(request, pk) or _rule_or_404(request, pk, number)
    (about,) = described([rule])
    form = MarkForm(request.POST if request.method == "POST" else None)
    form.edits(shared_mark(rule))
    if form.saved_by(lambda: mark_rule(request.user, rule, version=version_of(about.mark), **form.cleaned_data)):
        messages.success(request, gettext("Saved. It applies to this rule in every run."))
        return redirect(rule)

    cell, rows = _chosen_cell(request, rule)
    page = numbered_page(request, rows, PAGE_INSPECTIONS)
    inspections = Inspection.objects.select_related("upload", "equipment").in_bulk(page.rows)
    context = {
        "run": rule.run,
        "rule": rule,
        "about": about,
        "form": form,
        "tallies": [rule.tally, rule.overall],
        "cells": dict(zip(CELLS, rule.tally.cells, strict=True)),
        "cell": cell,
        "cell_name": CELLS[cell][2],
        "page": page,
        "inspections": [inspections[pk] for pk in page.rows],
    }
    return render(request, "associations/rule.html", context | breakdowns(rule, request.user) | _shorter(rule))


@needs(Ability.READ)
def download(request: SignedInRequest, pk: int, number: int) -> HttpResponseBase:
    rule = _rule_or_404(request, pk, number)
    cell, rows = _chosen_cell(request, rule)
    table = with_groups(rule.run.dataset, request.user, *inspection_table(rows))
    return table_response(
        f"rule-{pk}-{number}-{cell}", request.GET.get("format", "csv"), *table, old=rule.run.dataset.old
    )


def _successor(request: SignedInRequest, pk: int) -> AssociationRule | None:
    """The same rule in the newest run, if this one was replaced while a note was being typed."""
    key = request.POST.get("rule", "")
    if not re.fullmatch(r"-?[0-9]{1,19}", key) or AssociationRun.objects.filter(pk=pk).exists():
        return None
    runs = AssociationRun.objects.visible_to(request.user)
    return AssociationRule.objects.filter(key=int(key), run__in=runs).order_by("-run_id").first()


def _rule_or_404(request: SignedInRequest, pk: int, number: int) -> AssociationRule:
    return get_object_or_404(run_or_404(request.user, pk).rules, number=number)


def _chosen_cell(request: SignedInRequest, rule: AssociationRule) -> tuple[str, "Rows"]:
    from mining.associations.evidence import load_evidence

    cell = request.GET.get("cell", "both")
    if cell not in CELLS:
        raise Http404
    left, right, _name = CELLS[cell]
    return cell, load_evidence(rule.run.evidence.name).cell(rule.numbered, antecedent=left, consequent=right)


def _shorter(rule: AssociationRule) -> dict[str, Any]:
    """The rule that this one adds nothing to. It is not stored if it falls short of the minimum confidence."""
    keys = split_keys(rule.shorter)
    if not keys:
        return {}
    return {
        "shorter_name": rule_name([rule.run.items[key] for key in [*keys, rule.consequent]]),
        "shorter": rule.run.rules.filter(antecedents=joined_keys(keys), consequent=rule.consequent).first(),
    }
