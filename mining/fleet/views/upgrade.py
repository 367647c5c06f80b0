from typing import Any

from django.http import HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext_lazy as _

from mining.fleet import upgrade
from mining.fleet.labels import with_items
from mining.fleet.models import FormerCrane
from mining.fleet.refresh.freshness import Fleet
from mining.fleet.views.common import with_figures
from qizhongjixie.accounts.access import SignedInRequest, needs
from qizhongjixie.accounts.roles import Ability
from qizhongjixie.pages.paging import numbered_page


@needs(Ability.READ)
@with_figures(_("What the upgrade changed"))
def changes(request: SignedInRequest, fleet: Fleet) -> HttpResponse:
    lists: dict[str, tuple[Any, Any]] = {
        "reopened": (
            _("Defects that are open again"),
            upgrade.reopened_defects(fleet.state).order_by("-urgency", "pk"),
        ),
        "moved": (_("Due dates that moved"), upgrade.moved_due_dates(fleet.state).order_by("due_on", "pk")),
        "unlisted": (_("Defects no longer listed"), upgrade.unlisted_defects(fleet.state).order_by("pk")),
    }
    shown = request.GET["show"] if request.GET.get("show") in lists else "reopened"
    title, rows = lists[shown]
    page = numbered_page(request, rows)
    context = {
        "fleet": fleet,
        "had_figures": FormerCrane.objects.exists(),
        "tiles": [(key, name, each.count()) for key, (name, each) in lists.items()],
        "kinds": upgrade.other_kinds(fleet.state),
        "shown": shown,
        "title": title,
        "page": page,
        "rows": with_items(page) if shown == "reopened" else list(page),
    }
    return render(request, "fleet/upgrade.html", context)
