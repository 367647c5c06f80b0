"""Joining two names of one group."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from inspections.groups.models import DistinctNames, JoinedName
from inspections.groups.names import grouping_label
from mining.fleet.merging.names import join_names, offer_names_again, proposals, separate_names, tell_names_apart
from mining.fleet.rates.scope import MOST_CHOICES, group_name
from mining.fleet.refresh.freshness import Fleet, current_fleet
from mining.fleet.views.common import with_figures
from qizhongjixie.accounts.access import SignedInRequest, needs
from qizhongjixie.accounts.models import User
from qizhongjixie.accounts.roles import Ability
from qizhongjixie.messages import Message, Refusal
from qizhongjixie.pages.numbers import count
from qizhongjixie.pages.paging import numbered_page
from qizhongjixie.translations import say


class JoinForm(forms.Form):
    grouping = forms.ChoiceField(label=_("Grouping"))
    name = forms.CharField(label=_("This name"), max_length=200, widget=forms.TextInput({"list": "names"}))
    into = forms.CharField(label=_("Count it as"), max_length=200, widget=forms.TextInput({"list": "names"}))

    def __init__(self, data: Any = None) -> None:
        from mining.fleet.rates.table import current_table

        super().__init__(data)
        self.table = current_table()
        self.groupings = [name for name in self.table.groupings if name != "age"]
        self.fields["grouping"].choices = [(name, grouping_label(name)) for name in self.groupings]  # type: ignore[attr-defined]

    def suggestions(self) -> list[tuple[str, str]]:
        largest = self.table.largest_groups
        return [(value, grouping_label(name)) for name in self.groupings for value in largest(name, MOST_CHOICES)]

    def clean(self) -> None:
        grouping = self.cleaned_data.get("grouping")
        for field in ("name", "into"):
            if not (grouping and (value := self.cleaned_data.get(field))):
                continue
            if known := self.table.spelling(grouping, value):
                self.cleaned_data[field] = known[1]
            else:
                message = gettext("No record is in the group “%(group)s”.")
                self.add_error(field, message % {"group": group_name({grouping: value})})


@needs(Ability.ANNOTATE)
def names(request: SignedInRequest) -> HttpResponse:
    current_fleet()
    form = JoinForm(request.POST if "grouping" in request.POST else None)
    if request.method != "POST" or form.errors:
        return _page(request, form=form)  # type: ignore[return-value]
    try:
        messages.success(request, _decide(request.POST, form, request.user))
    except Refusal as refusal:
        messages.error(request, say(refusal.message))
    return redirect(request.get_full_path())


@with_figures(_("Names to join"))
def _page(request: SignedInRequest, fleet: Fleet, form: JoinForm) -> HttpResponse:
    offered = proposals()
    lists: dict[str, tuple[Any, Any]] = {
        "offered": (_("Waiting for an answer"), offered),
        "joined": (_("Joined"), JoinedName.objects.order_by("-pk")),
        "distinct": (_("Different groups"), DistinctNames.objects.order_by("-pk")),
    }
    shown = asked if (asked := request.GET.get("show", "")) in lists else "offered"
    page = numbered_page(request, lists[shown][1])
    context = {
        "fleet": fleet,
        "form": form,
        "shown": shown,
        "tiles": [
            (key, title, len(rows) if key == "offered" else rows.count()) for key, (title, rows) in lists.items()
        ],
        "page": page,
        "clear": [each for each in page if not each.doubt] if shown == "offered" else [],
    }
    return render(request, "fleet/names.html", context)


def _decide(sent: QueryDict, form: JoinForm, user: User) -> str:
    """Each button sends the keys of the pairs that the person saw."""
    if form.is_valid():
        pairs = [(form.cleaned_data["grouping"], form.cleaned_data["name"], form.cleaned_data["into"])]
    elif "separate" in sent:
        separate_names(_key(sent, "separate"), user)
        return gettext("The two names are counted apart again.")
    elif "again" in sent:
        offer_names_again(_key(sent, "again"), user)
        return gettext("The pair is offered again.")
    else:
        keys = {*sent.getlist("join"), *sent.getlist("distinct")}
        chosen = [each for each in proposals() if str(each.offer.key) in keys]
        if not chosen or len(chosen) < len(keys):
            raise Refusal(Message("That pair is no longer offered."))
        if "distinct" in sent:
            tell_names_apart(chosen[0].offer, user)
            return gettext("The two stay apart, and will not be offered again.")
        pairs = [(each.offer.grouping, each.name, each.into) for each in chosen]
    join_names(pairs, user)
    return gettext("Pairs of names joined: %(number)s.") % {"number": count(len(pairs))}


def _key(sent: QueryDict, button: str) -> int:
    try:
        return forms.IntegerField(min_value=-(2**63), max_value=2**63 - 1).clean(sent[button])
    except forms.ValidationError:
        raise Refusal(Message("That pair is no longer offered.")) from None
