"""The breakdown forecast in sentences. It imports nothing numeric."""

from datetime import date, timedelta
from typing import Any

from mining.forecast import wording
from qizhongjixie.messages import Message
from qizhongjixie.pages.numbers import count

# The days that a forecast covers.
MONTH = 30
YEAR = 365.25
METHOD_NAMES = wording.METHOD_NAMES | {
    "own_rate": Message("The crane's own rate of breakdowns"),
    "last_time": Message("Same as the 30 days before"),
}
RUNS = {
    ("location_run", 1): Message("Other cranes at its location have lately broken down more than usual."),
    ("location_run", -1): Message("Other cranes at its location have lately broken down less than usual."),
    ("equipment_type_run", 1): Message("Others of its type have lately broken down more than usual."),
    ("equipment_type_run", -1): Message("Others of its type have lately broken down less than usual."),
}


def reason_sentence(reason: list) -> Message:
    kind, direction, *figures = reason
    if (kind, direction) in RUNS:
        return RUNS[kind, direction]
    if kind == "age":
        return Message("Age: %(years)s years.", years=figures[0])
    if kind == "open":
        return Message("Defects that inspectors found and that are still open: %(defects)s.", defects=figures[0])
    if kind == "latest":
        return Message("It broke down on %(day)s, and one breakdown often follows another.", day=_date(figures[0]))
    if kind == "log_ended":
        return Message("Its log ends on %(day)s. Nothing is known of its breakdowns since.", day=_date(figures[0]))
    values = {"breakdowns": count(figures[0]), "days": count(figures[1])}
    yearly = f"{figures[0] / figures[1] * YEAR:,.1f}"
    return {
        "history": Message("Breakdowns in its %(days)s logged days: %(breakdowns)s.", **values),
        "recent": Message("Breakdowns in its latest %(days)s logged days: %(breakdowns)s.", **values),
        "location": Message("Other cranes at its location average %(yearly)s breakdowns a year.", yearly=yearly),
        "equipment_type": Message("Others of its type average %(yearly)s breakdowns a year.", yearly=yearly),
    }[kind]


def _date(day: int) -> str:
    return (date(1970, 1, 1) + timedelta(day)).isoformat()


def notes(backtest: dict[str, Any]) -> list[Message]:
    """What should be read beside the chances."""
    return [choice_sentence(backtest), *wording.cautions(backtest)]


def choice_sentence(backtest: dict[str, Any]) -> Message:
    if backtest["why"] != "too_little_history":
        return wording.choice_sentence(backtest, METHOD_NAMES)
    return Message(
        "There is too little history to test a forecast: it needs several months of log, in which some cranes broke "
        "down and others did not. Each chance comes from the crane's own past rate, drawn towards the fleet's. Take "
        "it as a rough order only."
    )


def period_sentence(backtest: dict[str, Any]) -> Message:
    return Message(
        "From %(first)s to %(last)s, each method forecast 30 days at a time from only what was known before them. Of "
        "those %(tested)s forecasts for a crane, %(happened)s were followed by a breakdown.",
        first=backtest["first_date"],
        last=backtest["last_date"],
        tested=count(backtest["tested"]),
        happened=count(backtest["happened"]),
    )


def scores(backtest: dict[str, Any]) -> list[dict[str, Any]]:
    return wording.scores(backtest, METHOD_NAMES)


def explanation(backtest: dict[str, Any]) -> dict[str, Any]:
    """As `wording.explanation`."""
    context = {"choice": choice_sentence(backtest), **wording.doubts(backtest)}
    if not backtest["enough_history"]:
        return context
    return context | {
        "period": period_sentence(backtest),
        **wording.tables(backtest, METHOD_NAMES),
        "happened": Message("With a breakdown"),
        "auc_meaning": Message(
            "Take one crane that broke down in its 30 days and one that did not. AUC is how often the first was given "
            "the higher chance: 0.5 is guessing, and 1 is perfect."
        ),
    }
