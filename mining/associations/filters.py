from typing import Any

import django_filters
from django import forms
from django.db.models import Q, QuerySet
from django.utils.translation import gettext_lazy as _

from mining.associations.models import STANDING_NAMES, AssociationRun, Mark, RuleQuerySet, joined_keys

# `number` puts them by standing, and then the strongest first.
ORDERS = ("number", "length", "count", "support", "confidence", "lift", "tested_confidence", "tested_lift", "p_value")


class RuleFilter(django_filters.FilterSet):
    """The rules of one run. Items are named by their keys."""

    item = django_filters.ChoiceFilter(label=_("On either side"), method="on_either_side", empty_label=_("Any"))
    antecedent = django_filters.ChoiceFilter(label=_("If this is found"), method="on_the_left", empty_label=_("Any"))
    consequent = django_filters.ChoiceFilter(label=_("Then also this"), empty_label=_("Any"))
    standing = django_filters.ChoiceFilter(
        label=_("Standing"), choices=list(STANDING_NAMES.items()), empty_label=_("Any")
    )
    mark = django_filters.ChoiceFilter(
        label=_("Manager's mark"), choices=Mark.Status.choices, method="marked", empty_label=_("Any")
    )
    order = django_filters.ChoiceFilter(
        choices=[(sign + name, sign + name) for name in ORDERS for sign in ("", "-")],
        method="ordered",
        widget=forms.HiddenInput,
    )

    def __init__(self, data: Any, run: AssociationRun, **options: Any) -> None:
        super().__init__(data, run.rules.all(), **options)
        items = sorted(((key, item.name) for key, item in run.items.items()), key=lambda choice: choice[1])
        for name in ("item", "antecedent", "consequent"):
            self.filters[name].extra["choices"] = items

    @property
    def rules(self) -> RuleQuerySet:
        """The matching rules. An invalid filter matches nothing, as listing every rule would mislead."""
        return self.qs if self.is_valid() else self.queryset.none()

    def on_either_side(self, rules: QuerySet, _name: str, key: str) -> QuerySet:
        return rules.filter(Q(antecedents__contains=joined_keys([key])) | Q(consequent=key))

    def on_the_left(self, rules: QuerySet, _name: str, key: str) -> QuerySet:
        return rules.filter(antecedents__contains=joined_keys([key]))

    def marked(self, rules: RuleQuerySet, _name: str, status: str) -> QuerySet:
        return rules.marked(status)

    def ordered(self, rules: QuerySet, _name: str, order: str) -> QuerySet:
        return rules.order_by(order, "number")
