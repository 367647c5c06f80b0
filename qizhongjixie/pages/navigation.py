"""The navigation menu, limited to the pages that the signed-in user may open."""

from functools import cache
from typing import Any, NamedTuple

from django.conf import settings
from django.http import HttpRequest
from django.urls import resolve, reverse
from django.utils.translation import get_language
from django.utils.translation import gettext_lazy as _

from qizhongjixie.accounts.access import ability_for
from qizhongjixie.accounts.roles import Ability

MENU = [
    (
        _("Act"),
        [
            ("fleet:dashboard", _("Overview"), "speedometer2"),
            ("signals:list", _("What stands out"), "graph-up-arrow"),
            ("forecast:next", _("Inspect next"), "calendar-check"),
            ("fleet:cranes", _("Cranes"), "building-gear"),
            ("letters:list", _("Letters"), "envelope"),
            ("reliability:overview", _("Reliability"), "wrench-adjustable"),
            ("wear:list", _("Measurements"), "rulers"),
            ("documents:reports", _("Reports"), "file-earmark-text"),
        ],
    ),
    (
        _("Records"),
        [
            ("uploads:list", _("Uploads"), "cloud-arrow-up"),
            ("inspections:list", _("Inspections"), "clipboard-check"),
            ("catalogue:review", _("Review queue"), "question-circle"),
            ("fleet:names", _("Names to join"), "tags"),
        ],
    ),
    (
        _("Analyse"),
        [
            ("preprocessing:list", _("Preprocessing"), "funnel"),
            ("associations:latest", _("Association rules"), "diagram-2"),
            ("trees:latest", _("Decision trees"), "diagram-3"),
            ("brakes:hoists", _("Hoist brakes"), "disc"),
        ],
    ),
    (
        _("Site"),
        [
            ("jobs:list", _("Jobs"), "hourglass-split"),
            ("catalogue:items", _("Catalogue"), "journal-text"),
            ("groupings:list", _("Groupings"), "tags"),
            ("accounts:users", _("Users"), "people"),
            ("accounts:audit", _("Audit trail"), "shield-check"),
        ],
    ),
]


class Link(NamedTuple):
    path: str
    label: Any
    icon: str
    ability: Ability | None


@cache
def _links() -> list[tuple[Any, list[Link]]]:
    def link(name: str, label: Any, icon: str) -> Link:
        return Link(reverse(name), label, icon, ability_for(resolve(reverse(name)).func, "GET"))

    return [(heading, [link(*entry) for entry in entries]) for heading, entries in MENU]


def site_context(request: HttpRequest) -> dict[str, Any]:
    abilities: frozenset[Ability] = getattr(getattr(request, "user", None), "abilities", frozenset())
    menu = [(heading, [link for link in links if link.ability in abilities]) for heading, links in _links()]
    above = [link.path for _heading, links in menu for link in links if request.path.startswith(link.path)]
    return {
        "menu": menu,
        "current_section": max(above, key=len, default=""),
        "can": {ability.value: True for ability in abilities},
        "demo": settings.DEMO,
        "demo_is_foreign": settings.DEMO and get_language() != settings.LANGUAGE_CODE,
    }
