"""The filters of the inspection list, for the page, its download and the API."""

from typing import Any

import django_filters
from django import forms
from django.db.models import Exists, OuterRef, Q, QuerySet, Subquery
from django.utils.translation import gettext_lazy as _

from inspections.groups.joins import has_in_name, is_named, largest_values
from inspections.groups.models import kept_groupings
from inspections.groups.names import INSPECTOR, group_code, grouping_label, parse_group
from inspections.keys import folded
from inspections.language.attributes import ATTRIBUTE_NAMES
from inspections.language.kinds import RECORD_KIND_NAMES
from inspections.models import Finding, Repeat, Upload, verdict_name
from inspections.records.vocabulary import MOST_CHOICES, known_verdicts
from qizhongjixie.accounts.roles import Ability
from qizhongjixie.filters import IdFilter
from qizhongjixie.forms import DateInput
from qizhongjixie.translations import say

LARGEST_SORTED_UPLOAD = 5000
# The groupings that are fields of a record.
_OWN = ("owner", "maker", "equipment_type")


def _verdicts() -> list[tuple[str, str]]:
    return [(verdict, verdict_name(verdict)) for verdict in known_verdicts()]


def _attributes() -> list[tuple[str, str]]:
    return [(key, say(name)) for key, name in ATTRIBUTE_NAMES.items()]


def _record_kinds() -> list[tuple[str, str]]:
    return [(key, say(name)) for key, name in RECORD_KIND_NAMES.items()]


class InspectionFilter(django_filters.FilterSet):
    search = django_filters.CharFilter(label=_("Report, crane or owner"), method="by_name", max_length=200)
    date_from = django_filters.DateFilter("date", "gte", label=_("From"), widget=DateInput)
    date_to = django_filters.DateFilter("date", "lte", label=_("To"), widget=DateInput)
    verdict = django_filters.ChoiceFilter(label=_("Verdict"), choices=_verdicts, empty_label=_("Any"))
    defect = django_filters.ChoiceFilter(
        label=_("Defect in"), choices=_attributes, method="by_defect", empty_label=_("Any")
    )
    record_kind = django_filters.ChoiceFilter(
        label=_("Kind of record"), choices=_record_kinds, empty_label=_("Inspections")
    )
    owner = django_filters.CharFilter(label=_("Owner, exactly"), method="by_whole_name", max_length=200)
    equipment_type = django_filters.CharFilter(label=_("Crane type"), method="by_part_of_name", max_length=200)
    group = django_filters.CharFilter(label=_("Group"), method="by_group", max_length=2000, widget=forms.Select)
    upload = IdFilter(method="by_upload", widget=forms.HiddenInput)
    crane = IdFilter(method="by_crane", widget=forms.HiddenInput)

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.oversees = self.request is not None and self.request.user.can(Ability.OVERSEE)
        field = self.form.fields["group"]
        field.validators.append(self._check_group)
        # As a function, so that only a form that is drawn works them out.
        field.widget.choices = self._groups

    def by_group(self, rows: Any, name: str, code: str) -> QuerySet:
        for grouping, value in parse_group(code).items():
            rows = rows.filter(is_named(grouping, value)) if grouping in _OWN else rows.in_group(grouping, value)
        return rows

    def by_whole_name(self, rows: QuerySet, field: str, name: str) -> QuerySet:
        return rows.filter(is_named(field, name))

    def by_part_of_name(self, rows: QuerySet, field: str, text: str) -> QuerySet:
        return rows.filter(has_in_name(field, text))

    def _check_group(self, code: str) -> None:
        kept = {folded(name) for name in kept_groupings()}
        for grouping in parse_group(code):
            if folded(grouping) == INSPECTOR and not self.oversees:
                raise forms.ValidationError(_("Figures by inspector are for safety managers and administrators."))
            if grouping not in _OWN and folded(grouping) not in kept:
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

    def by_name(self, rows: QuerySet, name: str, text: str) -> QuerySet:
        fields: tuple[str, ...] = (
            "report_no",
            "equipment_code",
            "registration_code",
            "certificate_no",
            "internal_no",
        )
        fields += ("crane_name", "location", "part")
        return rows.filter(
            Q(*((f"{field}__icontains", text) for field in fields), has_in_name("owner", text), _connector=Q.OR)
        )

    def by_defect(self, rows: QuerySet, name: str, attribute: str) -> QuerySet:
        defects = Finding.objects.filter(inspection=OuterRef("pk"), phrase__attribute=attribute, phrase__is_defect=True)
        # Not EXISTS, for which MySQL gathers every such defect before it returns a row.
        return rows.alias(first_defect=Subquery(defects.values("pk")[:1])).filter(first_defect__isnull=False)

    def by_upload(self, rows: QuerySet, name: str, upload: int) -> QuerySet:
        repeats = Repeat.objects.filter(upload=upload)
        if (chosen := Upload.objects.filter(pk=upload).first()) and chosen.inspection_count > LARGEST_SORTED_UPLOAD:
            # Walking the list in its order fills a page sooner than sorting all of the upload's rows.
            return rows.filter(Q(upload=upload) | Exists(repeats.filter(inspection=OuterRef("pk"))))
        return rows.filter(Q(upload=upload) | Q(pk__in=repeats.values("inspection")))

    def by_crane(self, rows: Any, name: str, crane: int) -> QuerySet:
        return rows.of_crane(crane)
