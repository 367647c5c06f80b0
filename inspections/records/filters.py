"""The filters of the inspection list, for the page, its download and the API."""

from collections.abc import Collection
from functools import cached_property
from typing import Any

import django_filters
from django import forms
from django.db.models import QuerySet
from django.utils.translation import gettext_lazy as _

from inspections.groups.joins import largest_values
from inspections.groups.models import kept_groupings
from inspections.groups.names import INSPECTOR, OWN_GROUPINGS, group_code, grouping_label, parse_group
from inspections.language.attributes import ATTRIBUTE_NAMES
from inspections.language.record_kinds import RECORD_KIND_NAMES, RecordKind
from inspections.models import RecordsState, verdict_name
from inspections.records.choices import MOST_CHOICES, known_verdicts
from inspections.tabular.text import spaceless
from qizhongjixie.accounts.roles import Ability
from qizhongjixie.database.id_filters import selected
from qizhongjixie.pages.filters import IdFilter
from qizhongjixie.pages.forms import DateInput
from qizhongjixie.translations import say

# Above this share of the records, walking the whole list in its order soon fills a page with one kind.
RARE = 0.1


def _verdicts() -> list[tuple[str, str]]:
    return [(verdict, verdict_name(verdict)) for verdict in known_verdicts()]


def _attributes() -> list[tuple[str, str]]:
    return [(key, say(name)) for key, name in ATTRIBUTE_NAMES.items()]


def _record_kinds() -> list[tuple[str, str]]:
    return [(key, say(name)) for key, name in RECORD_KIND_NAMES.items()]


class InspectionFilter(django_filters.FilterSet):
    """Filters the current records. The filters themselves run on the search index."""

    search = django_filters.CharFilter(label=_("Report, crane or owner"), max_length=200)
    date_from = django_filters.DateFilter(label=_("From"), widget=DateInput)
    date_to = django_filters.DateFilter(label=_("To"), widget=DateInput)
    verdict = django_filters.ChoiceFilter(label=_("Verdict"), choices=_verdicts, empty_label=_("Any"))
    defect = django_filters.ChoiceFilter(label=_("Defect in"), choices=_attributes, empty_label=_("Any"))
    record_kind = django_filters.ChoiceFilter(
        label=_("Kind of record"), choices=_record_kinds, empty_label=_("Inspections")
    )
    owner = django_filters.CharFilter(label=_("Owner, exactly"), max_length=200)
    equipment_type = django_filters.CharFilter(label=_("Crane type"), max_length=200)
    group = django_filters.CharFilter(label=_("Group"), max_length=2000, widget=forms.Select)
    upload = IdFilter(widget=forms.HiddenInput)
    crane = IdFilter(widget=forms.HiddenInput)

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.oversees = self.request is not None and self.request.user.can(Ability.OVERSEE)
        field = self.form.fields["group"]
        field.validators.append(self._check_group)
        # As a function, so that only a form that is drawn works them out.
        field.widget.choices = self._groups

    @cached_property
    def state(self) -> RecordsState:
        return RecordsState.now()

    @cached_property
    def kinds(self) -> Collection[str]:
        """The kinds to list. Register rows and measurements are left out unless they are asked for."""
        chosen = self.form.cleaned_data
        unasked = () if chosen["upload"] else (RecordKind.REGISTER, RecordKind.MEASUREMENT)
        return (
            [chosen["record_kind"]] if chosen["record_kind"] else [kind for kind in RecordKind if kind not in unasked]
        )

    def filter_queryset(self, queryset: Any) -> QuerySet:
        """It also sets `total`."""
        rows, stored = queryset.current(), self.state.kinds
        asked = {name: value for name, value in self.form.cleaned_data.items() if value not in (None, "")}
        asked.pop("record_kind", None)
        self.total = sum(stored.get(kind, 0) for kind in self.kinds)
        if not asked and self.total >= RARE * self.state.inspections:
            return rows if stored.keys() <= set(self.kinds) else rows.filter(record_kind__in=self.kinds)
        from inspections.records.search_masks import matching
        from inspections.search.records import INDEXER, selection_of

        index = INDEXER.current()
        selection = selection_of(index, matching(index, self.kinds, asked))
        self.total = selection.size
        return selected(rows, selection)

    def _check_group(self, code: str) -> None:
        kept = {spaceless(name) for name in kept_groupings()}
        for grouping in parse_group(code):
            if spaceless(grouping) == INSPECTOR and not self.oversees:
                raise forms.ValidationError(_("Figures by inspector are for safety managers and administrators."))
            if grouping not in OWN_GROUPINGS and spaceless(grouping) not in kept:
                raise forms.ValidationError(_("No column “%(name)s” is kept."), params={"name": grouping})

    def _groups(self) -> list:
        lists = {}
        for name in kept_groupings():
            if self.oversees or name != INSPECTOR:
                lists[name] = [(group_code({name: value}), value) for value in largest_values(name, MOST_CHOICES)]
        chosen = self.data.get("group", "")
        is_unlisted = chosen and not any(chosen == code for choices in lists.values() for code, _value in choices)
        return [
            ("", _("Any")),
            *([(chosen, " · ".join(parse_group(chosen).values()))] if is_unlisted else []),
            *((grouping_label(name), choices) for name, choices in lists.items()),
        ]
