"""The overview's counts that need action, such as overdue defects, each with its link and its caveat."""

from typing import Any, NamedTuple

from django.urls import reverse
from django.utils.translation import gettext as _

from inspections.brakelogs.models import SensorLog
from mining.brakes.acknowledging import open_episodes
from mining.fleet.links import scoped
from mining.fleet.lists.queries import CRANE_LISTINGS, DEFECT_LISTINGS
from mining.fleet.rates.scope import Scope
from mining.fleet.refresh.freshness import BLIND_SPOTS, Fleet
from qizhongjixie.pages.numbers import count

PRESSING = {"major": "bad", "failed": "bad", "overdue": "warn", "late": "warn"}
OTHER_LISTS = ("open", "repeated", "attention", "due_soon", "self_checks_stopped", "never_inspected", "unregistered")


class Action(NamedTuple):
    """One count and its link. `total` is None if the records cannot tell, as when nothing was inspected."""

    key: str
    title: Any
    total: int | None
    url: str
    note: str = ""
    tone: str = ""


def pressing_actions(fleet: Fleet) -> list[Action]:
    return [_listed(fleet, key) for key in PRESSING]


def other_lists(fleet: Fleet) -> list[Action]:
    return [_listed(fleet, key) for key in (*OTHER_LISTS, "in_service")]


def brake_action(fleet: Fleet) -> Action:
    total: int | None = open_episodes().count()
    note = _("Of all hoists: they are in no group") if fleet.group else ""
    logs = SensorLog.objects.filter(withdrawn=False)
    if not logs.exists():
        total, note = None, _("No brake log yet")
    elif logs.filter(diagnosis=None).exists():
        total, note = total or None, _("A log has not been judged yet")
    title = _("Brake episodes to acknowledge")
    return Action("brakes", title, total, reverse("brakes:hoists"), note, "warn" if total else "")


def _listed(fleet: Fleet, key: str) -> Action:
    is_of_defects, total = key in DEFECT_LISTINGS, fleet.known_count(key)
    if not fleet.has_cranes:
        total = total or None
    url = scoped(reverse("fleet:defects" if is_of_defects else "fleet:cranes"), Scope(group=fleet.group), show=key)
    title = (DEFECT_LISTINGS | CRANE_LISTINGS)[key].title
    return Action(key, title, total, url, _unseen(fleet, key), PRESSING.get(key, "") if total else "")


def _unseen(fleet: Fleet, key: str) -> str:
    """A short form of `blind_spot`, such as "With no deadline: 12"."""
    notes = {
        "major": _("Defects not graded: %(number)s"),
        "failed": _("With no verdict: %(number)s"),
        "overdue": _("With no deadline: %(number)s"),
        "late": _("With no due date: %(number)s"),
    }
    unseen = fleet.counts[BLIND_SPOTS[key][0]] if key in notes else 0
    return notes[key] % {"number": count(unseen)} if unseen else ""
