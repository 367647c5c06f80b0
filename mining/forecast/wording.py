"""The inspection forecast in sentences, and what the breakdown forecast shares with it. It imports nothing numeric."""

from typing import Any

from qizhongjixie.messages import Message
from qizhongjixie.pages.numbers import count, percent

WEAK_AUC = 0.6
METHOD_NAMES = {
    "model": Message("The model"),
    "own_rate": Message("The crane's own past rate"),
    "last_time": Message("Same as last time"),
}
WITHHELD = Message(
    "No chances are given: nearly all the records are from files that list only the inspections that found defects. "
    "Upload ledgers that have the clean inspections too."
)


def reason_sentence(reason: list) -> Message:
    kind, _direction, *figures = reason
    if kind == "age":
        return Message("Age at its latest inspection: %(years)s years.", years=figures[0])
    values = {"found": count(figures[0]), "seen": count(figures[1])}
    if kind == "history":
        return _history_sentence(*figures)
    if kind == "no_history":
        return Message(
            "It has no dated inspection to go by, so this is the fleet's rate: %(found)s of %(seen)s.", **values
        )
    values["share"] = percent(figures[0] / figures[1])
    return {
        "equipment_type": Message(
            "Others of its type had defects at %(found)s of %(seen)s inspections (%(share)s).", **values
        ),
        "owner": Message(
            "Its owner's other cranes had defects at %(found)s of %(seen)s inspections (%(share)s).", **values
        ),
        "maker": Message(
            "Its maker's other cranes had defects at %(found)s of %(seen)s inspections (%(share)s).", **values
        ),
    }[kind]


def _history_sentence(found: int, seen: int, latest: int) -> Message:
    if seen == 1:
        if found:
            return Message("Defects at the only inspection with a date and results: %(latest)s.", latest=latest)
        return Message("The only inspection with a date and results was clean.")
    if latest:
        return Message(
            "Defects at %(found)s of its %(seen)s inspections; the latest found %(latest)s.",
            found=found,
            seen=seen,
            latest=latest,
        )
    if found:
        return Message(
            "Defects at %(found)s of its %(seen)s inspections; the latest was clean.", found=found, seen=seen
        )
    return Message("None of its %(seen)s inspections found a defect.", seen=seen)


def notes(backtest: dict[str, Any]) -> list[Message]:
    """What should be read beside the chances."""
    if backtest.get("is_withheld"):
        return [WITHHELD]
    return [choice_sentence(backtest), *cautions(backtest)]


def choice_sentence(backtest: dict[str, Any], names: dict[str, Message] = METHOD_NAMES) -> Message:
    """Which method gives the chances, and why."""
    rule = names[backtest["method"]]
    return {
        "too_little_history": Message(
            "There is too little history to test a forecast: it needs dozens of inspections of cranes seen before, "
            "both clean and defective, on different dates (so far: %(cases)s). Each chance is the crane's own past "
            "rate, drawn towards the fleet's. Take it as a rough order only.",
            cases=count(backtest["cases"]),
        ),
        "too_little_to_choose": Message(
            "There is too little history to choose a model fairly, so the chances come from a simple rule: “%(rule)s”.",
            rule=rule,
        ),
        "model_lost_earlier": Message(
            "The model did not beat both simple rules in the back-test's earlier periods, so the chances come from a "
            "simple rule: “%(rule)s”.",
            rule=rule,
        ),
        "model_lost_latest": Message(
            "The model did not beat both simple rules in the back-test, so the chances come from a simple rule: "
            "“%(rule)s”.",
            rule=rule,
        ),
        "model_won": Message(
            "The chances come from the model, which erred less than both simple rules in the back-test."
        ),
    }[backtest["why"]]


def cautions(backtest: dict[str, Any]) -> list[Message]:
    found = []
    if number := backtest.get("one_crane_in"):
        found.append(
            Message(
                "The fleet is large, so the methods were fitted and tested on one crane in %(number)s.", number=number
            )
        )
    if backtest.get("lists_only_defects"):
        found.append(
            Message(
                "Some files list only the inspections that found defects, so their cranes' chances are probably too "
                "high."
            )
        )
    if backtest["enough_history"] and backtest[backtest["method"]]["auc"] < WEAK_AUC:
        found.append(Message("In the back-test this order was little better than chance. Do not plan by it alone."))
    return found


def period_sentence(backtest: dict[str, Any]) -> Message:
    return Message(
        "Each method forecast the %(tested)s inspections from %(first)s to %(last)s, having learnt only from earlier "
        "ones. Of those, %(defective)s found a defect.",
        first=backtest["first_date"],
        last=backtest["last_date"],
        tested=count(backtest["inspections"]),
        defective=count(backtest["defective"]),
    )


def scores(backtest: dict[str, Any], names: dict[str, Message] = METHOD_NAMES) -> list[dict[str, Any]]:
    """A row of the back-test for each method."""
    return [
        {"name": name, "is_used": method == backtest["method"], **backtest[method]} for method, name in names.items()
    ]


def explanation(backtest: dict[str, Any]) -> dict[str, Any]:
    """The context of the templates forecast/_choice.html, _scores.html and _backtest.html."""
    if backtest.get("is_withheld"):
        return {"choice": WITHHELD, "is_doubtful": True}
    context = {"choice": choice_sentence(backtest), **doubts(backtest)}
    if not backtest["enough_history"]:
        return context
    # A back-test that an earlier release stored has only these names for its counts.
    bands = [band | {"tested": band["inspections"], "happened": band["defective"]} for band in backtest["calibration"]]
    return context | {
        "period": period_sentence(backtest),
        **tables(backtest | {"calibration": bands}, METHOD_NAMES),
        "happened": Message("With a defect"),
        "auc_meaning": Message(
            "Take one inspection that found a defect and one that did not. AUC is how often the first was given the "
            "higher chance: 0.5 is guessing, and 1 is perfect."
        ),
    }


def doubts(backtest: dict[str, Any]) -> dict[str, Any]:
    found = cautions(backtest)
    return {"cautions": found, "is_doubtful": bool(found) or not backtest["enough_history"]}


def tables(backtest: dict[str, Any], names: dict[str, Message]) -> dict[str, Any]:
    return {
        "scores": scores(backtest, names),
        "bands": [band | {"share": band["happened"] / band["tested"]} for band in backtest["calibration"]],
        "rolling_periods": [each | {"scores": [each[name] for name in names]} for each in backtest.get("periods", ())],
    }
