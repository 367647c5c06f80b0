"""The pages and downloads of one tree."""

from collections.abc import Sequence
from itertools import groupby
from typing import Any

from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, render
from django.urls import reverse
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from inspections.models import verdict_name
from mining.fleet.templatetags.cranes import with_cranes
from mining.trees.cautions import Step
from mining.trees.comparison import Comparison
from mining.trees.drawing import drawing
from mining.trees.forms import DifferenceFilter, FindingsForm, RuleFilter
from mining.trees.models import FOUND, LEAST_CASES
from mining.trees.prediction import Prediction, predict
from mining.trees.records import CLEAR_SHARE, Record, Records, records_of_leaf, unusual_records
from mining.trees.rules import rule_table, rules_download, worded
from mining.trees.verdict_words import VerdictVocabulary
from mining.trees.views import run_or_404
from qizhongjixie.accounts.access import SignedInRequest, needs
from qizhongjixie.accounts.roles import Ability
from qizhongjixie.files.exports import table_response
from qizhongjixie.pages.paging import numbered_page

TABS = {
    "detail": _("The tree"),
    "rules": _("Rules"),
    "accuracy": _("How far to trust it"),
    "predict": _("Try an inspection"),
    "unusual": _("Unusual verdicts"),
}


@needs(Ability.READ)
def detail(request: SignedInRequest, pk: int) -> HttpResponse:
    words = _words(request, pk)
    return _page(request, words, "detail", drawing=drawing(request, words))


@needs(Ability.READ)
def rules(request: SignedInRequest, pk: int) -> HttpResponseBase:
    words = _words(request, pk)
    form = RuleFilter(request.GET, words)
    if "format" in request.GET:
        return rules_download(request, words, form.shown())
    table = rule_table(request, words, form.shown())
    hidden = form.matching().count() - (table.page.total or 0)
    return _page(request, words, "rules", form=form, table=table, hidden=hidden)


@needs(Ability.READ)
def accuracy(request: SignedInRequest, pk: int) -> HttpResponseBase:
    words = _words(request, pk)
    if "format" in request.GET:
        return Comparison(words, words.run.algorithm).download(request)
    return _page(request, words, "accuracy")


@needs(Ability.READ)
def leaf(request: SignedInRequest, pk: int, number: int) -> HttpResponseBase:
    words = _words(request, pk)
    rule = get_object_or_404(words.run.rules, leaf=number)
    verdicts = {str(place): place for place, cases in enumerate(rule.outcome_counts) if cases}
    chosen = verdicts.get(request.GET.get("verdict", ""))
    records = records_of_leaf(words.run, number, chosen)
    if "format" in request.GET:
        return _records_download(request, words, records, f"tree-{pk}-leaf-{number}")
    shares = list(zip(verdicts.values(), words.shares(rule.outcome_counts), strict=True))
    page = numbered_page(request, records)
    context = {"worded": worded([rule], words)[0], "shares": shares, "chosen": chosen, "page": page}
    return _page(request, words, "leaf", inspections=[record.inspection for record in page], **context)


@needs(Ability.READ)
def unusual(request: SignedInRequest, pk: int) -> HttpResponseBase:
    words, form = _words(request, pk), DifferenceFilter(request.GET)
    records = unusual_records(words.run, form.cleaned_data["difference"] if form.is_valid() else "")
    if "format" in request.GET:
        return _records_download(request, words, records, f"tree-{pk}-unusual-verdicts")
    page = numbered_page(request, records)
    with_cranes(record.inspection for record in page)  # at once, and not for each rule's table
    context = {"form": form, "page": page, "groups": _by_rule(page.rows, words), "clear_share": CLEAR_SHARE}
    return _page(request, words, "unusual", **context)


@needs(Ability.READ)
def try_findings(request: SignedInRequest, pk: int) -> HttpResponse:
    words = _words(request, pk)
    form = FindingsForm(request.GET if "ask" in request.GET else None, words)
    result = _explained(predict(words.run, form.findings()), words) if form.is_valid() else {}
    return _page(request, words, "predict", form=form, **result)


def _words(request: SignedInRequest, pk: int) -> VerdictVocabulary:
    return VerdictVocabulary(run_or_404(request.user, pk))


def _page(request: SignedInRequest, words: VerdictVocabulary, name: str, **context: Any) -> HttpResponse:
    run = words.run
    counted = run.nodes.filter(depth=0).values_list("cases", flat=True).first() or 0
    may_change = request.user.can(Ability.ANALYSE) and request.user.can_change(run.user_id)
    tab = "rules" if name == "leaf" else name
    common = {
        "run": run,
        "tab": tab,
        "tab_name": TABS[tab],
        "tabs": [(each, reverse(f"trees:{each}", args=[run.pk]), label) for each, label in TABS.items()],
        "by_item": words.by_item,
        "comparison": Comparison(words, run.algorithm),
        "least_cases": LEAST_CASES,
        "uncounted": run.cases - round(counted),
        "may_delete": may_change and not run.is_automatic,
    }
    return render(request, f"trees/{name}.html", common | context)


def _by_rule(records: Sequence[Record], words: VerdictVocabulary) -> list[dict[str, Any]]:
    """Group consecutive records of one leaf and verdict under one heading."""
    groups = [list(group) for _key, group in groupby(records, lambda record: (record.rule, record.verdict))]
    rules = {each.rule: each for each in worded([group[0].rule for group in groups if group[0].rule], words)}
    return [
        {
            "worded": group[0].rule and rules[group[0].rule],
            "difference": group[0].difference,
            "inspections": [record.inspection for record in group],
        }
        for group in groups
    ]


def _records_download(
    request: SignedInRequest, words: VerdictVocabulary, records: Records, name: str
) -> HttpResponseBase:
    headings = [
        *(gettext("Report number"), gettext("Date"), gettext("Crane"), gettext("Owner"), gettext("Defects")),
        *(gettext("Verdict"), gettext("Like cases"), gettext("Verdict of like cases"), gettext("Confidence")),
        *(gettext("Leaf"), gettext("File"), gettext("Sheet"), gettext("Row"), gettext("Note")),
    ]

    def row(record: Record) -> list[Any]:
        found, rule = record.inspection, record.rule
        crane = found.equipment_code or found.registration_code or found.certificate_no or found.internal_no
        defects = "; ".join(item.name for item in found.items)  # type: ignore[attr-defined]
        usual = (verdict_name(rule.outcome), rule.confidence) if rule and not rule.is_thin else (None, None)
        return [
            *(found.report_no, found.date, crane, found.owner, defects),
            *(verdict_name(record.verdict), rule and round(rule.cases), *usual),
            *(rule and rule.leaf, found.file or found.upload.name, found.sheet, found.row),
            str(record.difference.label) if record.difference else "",
        ]

    return table_response(name, request.GET["format"], headings, map(row, records), old=words.run.old)


def _explained(prediction: Prediction, words: VerdictVocabulary) -> dict[str, Any]:
    def said(step: Step) -> tuple[str, str]:
        return words.name(step.column), words.category_name(step.value) if step.value else gettext("Not tested")

    def named(step: Step) -> tuple[str, str]:
        return (words.name(step.column), "") if step.value in {FOUND, None} else said(step)

    return {
        "prediction": prediction,
        "outcome": prediction.verdict and words.outcomes[prediction.verdict],
        "shares": prediction.verdict and words.shares(list(prediction.probabilities.values())),
        "worded": prediction.rule and worded([prediction.rule], words)[0],
        "path": list(map(said, prediction.path)),
        "cautions": [(caution, list(map(named, caution.findings))) for caution in prediction.cautions],
    }
