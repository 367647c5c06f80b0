"""Decision rules as sentences, for templates/trees/_rules.html and for downloads."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from django.db.models import F, QuerySet
from django.http import HttpRequest, StreamingHttpResponse
from django.utils.html import escape, format_html
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import gettext

from mining.trees.models import DecisionRule
from mining.trees.vocabulary import Condition, Outcome, Vocabulary, all_of
from qizhongjixie.files.exports import table_response
from qizhongjixie.pages.numbers import count, percent
from qizhongjixie.pages.paging import Page, numbered_page

SORTS: dict[str, Any] = {"cases": F("cases"), "confidence": F("correct") / F("cases"), "outcome": F("outcome")}
DEFAULT_ORDER = "-cases"
# With more "nothing wrong" conditions than this, a sentence counts them instead of naming them.
MOST_NAMED = 2


@dataclass(frozen=True)
class WordedRule:
    rule: DecisionRule
    sentence: SafeString
    # The names of the ordinary conditions, where the sentence only counts them.
    unnamed: list[str]
    outcome: Outcome
    url: str


@dataclass(frozen=True)
class RuleTable:
    page: Page
    rows: list[WordedRule]
    order: str


def rule_table(request: HttpRequest, vocabulary: Vocabulary, rules: QuerySet[DecisionRule] | None = None) -> RuleTable:
    """The page and order that the request asks for, of these rules or of all the run's."""
    order, ordered = _ordered(request, vocabulary, rules)
    page = numbered_page(request, ordered)
    return RuleTable(page, worded(page.rows, vocabulary), order)


def worded(rules: Sequence[DecisionRule], vocabulary: Vocabulary) -> list[WordedRule]:
    if not rules:
        return []
    totals = vocabulary.run.nodes.get(depth=0).outcome_counts
    overall = {label: cases / sum(totals) for label, cases in zip(vocabulary.run.outcomes, totals, strict=True)}
    return [
        WordedRule(
            rule,
            _sentence(rule, vocabulary, overall[rule.outcome]),
            _unnamed(rule.conditions, vocabulary),
            vocabulary.outcomes[rule.outcome],
            vocabulary.leaf_url(rule.leaf),
        )
        for rule in rules
    ]


def premise(conditions: Sequence[Condition], vocabulary: Vocabulary) -> str:
    """All the conditions, as plain text."""
    return all_of(phrase for phrase, _ in _phrases(conditions, vocabulary, in_full=True))


def rules_download(
    request: HttpRequest, vocabulary: Vocabulary, rules: QuerySet[DecisionRule] | None = None
) -> StreamingHttpResponse:
    headings = [
        *(gettext("Leaf"), gettext("Conditions"), gettext("Outcome"), gettext("Cases")),
        *(gettext("Cases with this outcome"), gettext("Confidence"), gettext("Note")),
        *(outcome.name for outcome in vocabulary.outcomes.values()),
    ]

    def row(rule: DecisionRule) -> list[Any]:
        return [
            *(rule.leaf, premise(rule.conditions, vocabulary), vocabulary.outcomes[rule.outcome].name),
            *map(_plain, (rule.cases, rule.correct)),
            rule.confidence,
            gettext("Too few to go by") if rule.is_thin else "",
            *map(_plain, rule.outcome_counts),
        ]

    rows = [row(rule) for rule in _ordered(request, vocabulary, rules)[1]]
    return table_response(
        f"decision-rules-{vocabulary.run.pk}", request.GET.get("format", "csv"), headings, rows, old=vocabulary.run.old
    )


def _plain(cases: float) -> float:
    return int(cases) if cases == int(cases) else cases


def _ordered(
    request: HttpRequest, vocabulary: Vocabulary, rules: QuerySet[DecisionRule] | None
) -> tuple[str, QuerySet[DecisionRule]]:
    order = request.GET.get("order", "")
    order = order if order.removeprefix("-") in SORTS else DEFAULT_ORDER
    key = SORTS[order.removeprefix("-")]
    rules = vocabulary.run.rules.all() if rules is None else rules
    return order, rules.order_by(key.desc() if order.startswith("-") else key.asc(), "-cases", "leaf")


def _phrases(conditions: Sequence[Condition], vocabulary: Vocabulary, *, in_full: bool) -> list[tuple[str, Condition]]:
    """Each phrase and its condition. The ordinary ones share a phrase, whose condition is empty."""
    ordinary = [condition for condition in conditions if vocabulary.is_ordinary(condition)]
    phrases = [(vocabulary.phrase(each), each) for each in conditions if not vocabulary.is_ordinary(each)]
    if ordinary:
        phrases.append((vocabulary.ordinary_phrase(ordinary, in_full=in_full or len(ordinary) <= MOST_NAMED), {}))
    return phrases


def _unnamed(conditions: Sequence[Condition], vocabulary: Vocabulary) -> list[str]:
    ordinary = [condition for condition in conditions if vocabulary.is_ordinary(condition)]
    return [vocabulary.name(condition["attribute"]) for condition in ordinary] if len(ordinary) > MOST_NAMED else []


def _emphasised(phrase: str, url: str) -> SafeString:
    strong = format_html("<strong>{}</strong>", phrase)
    return format_html('<a class="rule-item" href="{}">{}</a>', url, strong) if url else strong


def _sentence(rule: DecisionRule, vocabulary: Vocabulary, overall: float) -> SafeString:
    if not rule.conditions:
        template = gettext("Of all %(cases)s, %(correct)s (%(share)s) were “%(outcome)s”.")
    elif rule.is_thin:
        template = gettext("Only %(cases)s with %(premise)s: too few to go by.")
    else:
        template = gettext(
            "Of %(cases)s with %(premise)s, %(correct)s (%(share)s) were “%(outcome)s”, against %(overall)s overall."
        )
    phrases = [
        _emphasised(phrase, vocabulary.condition_url(condition)) if condition else escape(phrase)
        for phrase, condition in _phrases(rule.conditions, vocabulary, in_full=False)
    ]
    values = {
        "cases": vocabulary.counted(rule.cases),
        "correct": count(rule.correct),
        "share": percent(rule.confidence),
        "outcome": vocabulary.outcomes[rule.outcome].name,
        "overall": percent(overall),
    }
    escaped = {name: escape(value) for name, value in values.items()} | {"premise": all_of(phrases)}
    return mark_safe(template % escaped)
