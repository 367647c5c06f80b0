"""The filters of the API's lists."""

import django_filters
from django.db.models import QuerySet
from django.utils.translation import gettext_lazy as _

from mining.reliability.listings import GROUPINGS
from qizhongjixie.pages.filters import IdFilter


class GroupFilter(django_filters.FilterSet):
    dimension = django_filters.ChoiceFilter(label=_("Show"), choices=[(each.value, each.label) for each in GROUPINGS])


class CraneFilter(django_filters.FilterSet):
    crane = IdFilter("pk", label=_("Crane"))


class CaseFilter(django_filters.FilterSet):
    show = django_filters.ChoiceFilter(
        label=_("Show"), choices=[("followed", _("Followed")), ("not_followed", _("Not followed"))], method="by_outcome"
    )

    def by_outcome(self, cases: QuerySet, name: str, shown: str) -> QuerySet:
        return cases.filter(is_followed__in=[shown == "followed"])
