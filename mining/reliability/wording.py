"""The sentences about breakdowns, for pages, the API and the command."""

from datetime import date
from typing import TYPE_CHECKING, Any

from qizhongjixie.messages import Message
from qizhongjixie.pages.numbers import count

if TYPE_CHECKING:
    from mining.reliability.models import Precursor, Summary


def amount(value: float | None) -> str:
    """Hours or days, to one decimal."""
    return "<0.1" if value and value < 0.05 else count(value, 1)


def estimate(value: float | None) -> str:
    """A mean or the end of an interval, with a decimal only where that says something."""
    return count(value) if value and value >= 100 else amount(value)


def precursor_sentence(rule: "Precursor") -> Message:
    sentence = Message(
        "After %(first)s, %(then)s followed within %(days)s days in %(observed)s of %(occasions)s cases; "
        "%(expected)s would be expected.",
        first=_event(rule.first_item.name, is_breakdown=rule.first_is_breakdown),
        then=_event(rule.then_item.name, is_breakdown=rule.then_is_breakdown),
        days=rule.within_days,
        observed=count(rule.observed),
        occasions=count(rule.occasions),
        expected=estimate(rule.expected),
    )
    if rule.one_crane_in == 1:
        return sentence
    return Message(
        "%(rule)s The fleet is large, so this counts one crane in %(number)s.", rule=sentence, number=rule.one_crane_in
    )


def watch_sentence(rule: "Precursor", since: date, until: date) -> Message:
    return Message(
        "It had %(first)s on %(since)s, so %(then)s is likelier than usual until %(until)s.",
        first=_event(rule.first_item.name, is_breakdown=rule.first_is_breakdown),
        then=_event(rule.then_item.name, is_breakdown=rule.then_is_breakdown),
        since=since.isoformat(),
        until=until.isoformat(),
    )


def _event(item: str, *, is_breakdown: bool) -> Message:
    if is_breakdown:
        return Message("a breakdown of “%(item)s”", item=item)
    return Message("a finding on “%(item)s”", item=item)


def recurrence_sentence(recurrence: dict[str, Any]) -> Message:
    observed, expected = recurrence["observed"], recurrence["expected"]
    figures = {"days": recurrence["within_days"], "observed": count(observed), "expected": estimate(expected)}
    if recurrence["is_beyond_chance"] and expected:
        return Message(
            "The same part of a crane failed again within %(days)s days %(observed)s times. Chance would give "
            "%(expected)s, so that is %(ratio)s times as often. Of those, %(next_day)s came the very next day, "
            "and may be one repair that took two days.",
            next_day=count(recurrence["next_day"]),
            ratio=f"{observed / expected:.1f}",
            **figures,
        )
    return Message(
        "The same part of a crane failed again within %(days)s days %(observed)s times. That is not clearly more than "
        "the %(expected)s that chance would give.",
        **figures,
    )


def cautions(summary: "Summary") -> list[Message]:
    """What the logs lack, and what follows from it."""
    counts = summary.counts
    said = {
        "no_downtime": Message(
            "Breakdowns with no downtime stated, so that the true total is higher: %(count)s.",
            count=count(counts["no_downtime"]),
        ),
        "unplaced": Message(
            "Breakdowns with no crane or no usable date, which count only in the totals and the time to repair: "
            "%(count)s.",
            count=count(counts["unplaced"]),
        ),
        "overlap_hours": Message(
            "Hours in which two stops of one crane overlap, counted once: %(hours)s.",
            hours=amount(counts["overlap_hours"]),
        ),
        "not_covered": Message(
            "Cranes in service that no breakdown log covers, and that have no figures here: %(count)s.",
            count=count(counts["not_covered"]),
        ),
    }
    gaps = [
        Message(
            "Nothing was logged from %(first)s to %(last)s. That is too long for chance, so it is not counted as time "
            "without a breakdown.",
            first=first,
            last=last,
        )
        for first, last in summary.gaps
    ]
    return [*(message for key, message in said.items() if counts[key]), *gaps]
