"""Signals, campaigns and inspectors, under /api/v1/."""

from functools import cached_property
from typing import Any

from django.db import transaction
from django.shortcuts import get_object_or_404
from django.urls import path
from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema
from rest_framework.exceptions import ValidationError
from rest_framework.response import Response

from inspections.models import Inspection
from mining.fleet.api import DerivedList, FleetView, figures_or_job
from mining.fleet.models import CraneState
from mining.fleet.rates.scope import ScopeForm
from mining.signals import campaigns, comparison, listing, serializers
from mining.signals.coverage import searched_summary
from mining.signals.forms import FunnelForm
from mining.signals.freshness import Searched, current_search, search_if_small
from mining.signals.inspectors import INTRODUCTION, inspectors_for
from mining.signals.models import Campaign, Signal
from mining.signals.records import among, inspections_of
from qizhongjixie.accounts.access import needs
from qizhongjixie.accounts.roles import Ability
from qizhongjixie.api.filtering import checked, refuse_stray_parameters
from qizhongjixie.api.views import ApiRequest, validated
from qizhongjixie.database.lock_waits import Busy
from qizhongjixie.jobs.api import JobSerializer, accepted


def _table() -> Any:
    from mining.fleet.rates.table import current_table

    return current_table()


class SearchView(FleetView):
    """Until the first search has ended it answers with its job, as an empty list would wrongly reassure."""

    request: ApiRequest

    @cached_property
    def searched(self) -> Searched:
        return current_search()

    def get(self, request: ApiRequest, **arguments: int) -> Response:
        if self.searched.is_awaited and self.searched.job:
            return accepted(self.searched.job, request)
        if self.searched.is_awaited and self.searched.analysis.due_at:
            raise Busy
        return Response(self.answer(**arguments))

    def signal(self, pk: int) -> Any:
        is_current, user = self.searched.is_current, self.request.user
        return listing.described([get_object_or_404(Signal.objects.seen_by(user), pk=pk)], user, is_current=is_current)[
            0
        ]


class SearchList(SearchView, DerivedList):
    def answer(self, **arguments: int) -> Any:
        figures = serializers.SearchedSerializer(self.searched, context=self.get_serializer_context()).data
        return super().answer(**arguments) | {"figures": figures}


@figures_or_job(serializers.SignalSerializer(many=True))
class SignalList(SearchList):
    """List what stands out, the gravest first. Before relying on an empty list, see what was searched."""

    queryset = Signal.objects.none()
    serializer_class = serializers.SignalSerializer
    filter_fields = ScopeForm.base_fields
    order = "rank"

    def listed(self, **arguments: int) -> Any:
        scope = checked(ScopeForm(self.request.query_params, user=self.request.user)).scope
        return among(Signal.objects.all(), [signal.pk for signal in listing.signals_for(self.request.user, scope)])

    def named(self, rows: list) -> Any:
        return listing.described(rows, self.request.user, is_current=self.searched.is_current)


@figures_or_job(serializers.SearchSerializer())
class SearchDetail(SearchView):
    """Get what was searched for signals, and what was too little to search."""

    serializer_class = serializers.SearchSerializer

    def answer(self, **arguments: int) -> Any:
        found = {"figures": self.searched, "coverage": self.searched.state.coverage._asdict()}
        return self.get_serializer(found | {"notes": searched_summary(self.request.user).notes}).data


@figures_or_job(serializers.SignalDetailSerializer())
class SignalDetail(SearchView):
    """Get a signal. Its id stays the same for as long as it stands out."""

    serializer_class = serializers.SignalDetailSerializer

    def answer(self, **arguments: int) -> Any:
        signal = self.signal(**arguments)
        signal.figures = self.searched
        return self.get_serializer(signal).data


@figures_or_job(serializers.SignalInspectionSerializer(many=True))
class SignalInspections(SearchList):
    """List the inspections that a signal counts as observed, the latest first."""

    queryset = Inspection.objects.none()
    serializer_class = serializers.SignalInspectionSerializer
    order = "-date"

    def listed(self, **arguments: int) -> Any:
        return inspections_of(self.signal(**arguments), _table())[0]


class CampaignView(FleetView):
    request: ApiRequest

    def campaign(self, pk: int) -> Any:
        return get_object_or_404(Campaign.objects.seen_by(self.request.user), pk=pk)

    def in_full(self, campaign: Any) -> Any:
        from mining.signals.worklist import worklist_of

        campaign.figures, table = self.fleet, _table()
        worklist, campaign.comparison = worklist_of(campaign, table), comparison.comparison_of(campaign, table)
        campaign.waiting, campaign.done = len(worklist.waiting), worklist.done
        campaign.done_and_faulty = worklist.done_and_faulty
        outcome = comparison.outcome_of(campaign, campaign.comparison)
        warnings = comparison.warnings_of(campaign, table, worklist)
        campaign.notes = [*warnings, comparison.rule_of(campaign, worklist), outcome.headline, *outcome.lines]
        return serializers.CampaignDetailSerializer(campaign, context=self.get_serializer_context()).data


@needs(Ability.READ, to_change=Ability.ANNOTATE)
class CampaignList(CampaignView, DerivedList):
    queryset = Campaign.objects.none()
    serializer_class = serializers.CampaignSerializer
    order = "-pk"

    @figures_or_job(serializers.CampaignSerializer(many=True))
    def get(self, request: ApiRequest, **arguments: int) -> Response:
        """List the campaigns, the latest first."""
        return super().get(request, **arguments)

    def listed(self, **arguments: int) -> Any:
        return Campaign.objects.seen_by(self.request.user)

    @extend_schema(
        request=serializers.NewCampaignSerializer,
        responses=dict.fromkeys((200, 201), serializers.CampaignDetailSerializer),
    )
    def post(self, request: ApiRequest) -> Response:
        """Start a signal's campaign. If one is under way, the answer is 200 with that one, unchanged."""
        asked = validated(serializers.NewCampaignSerializer(data=request.data))
        search_if_small()
        if not (signal := Signal.objects.seen_by(request.user).filter(pk=asked["signal"]).first()):
            raise ValidationError({"signal": [_("This signal is not listed")]})
        campaign, is_new = campaigns.start_campaign(signal, request.user, asked.get("counts_from"))
        return Response(self.in_full(campaign), status=201 if is_new else 200)


@needs(Ability.READ, to_change=Ability.ANNOTATE)
class CampaignDetail(CampaignView):
    serializer_class = serializers.CampaignDetailSerializer

    @extend_schema(responses={200: serializers.CampaignDetailSerializer, 202: JobSerializer})
    def get(self, request: ApiRequest, **arguments: int) -> Response:
        """Get a campaign, with its progress and its before-and-after comparison."""
        return super().get(request, **arguments)

    def answer(self, **arguments: int) -> Any:
        return self.in_full(self.campaign(**arguments))

    @extend_schema(request=serializers.CampaignChangeSerializer)
    def patch(self, request: ApiRequest, pk: int) -> Response:
        """Set the day from which inspections count or the day of its start, or end or resume a campaign."""
        campaign, asked = self.campaign(pk), validated(serializers.CampaignChangeSerializer(data=request.data))
        with transaction.atomic():
            if asked.get("is_ended") is False:
                campaigns.resume_campaign(campaign, request.user)
            if "counts_from" in asked:
                campaigns.set_first_day(campaign, asked["counts_from"], request.user)
            if "started_on" in asked:
                campaigns.set_start(campaign, asked["started_on"], request.user)
            if asked.get("is_ended"):
                campaigns.end_campaign(campaign, request.user)
        return Response(self.in_full(campaign))

    def delete(self, request: ApiRequest, pk: int) -> Response:
        """Delete a campaign."""
        campaigns.delete_campaign(self.campaign(pk), request.user)
        return Response(status=204)


@figures_or_job(serializers.CampaignCraneSerializer(many=True))
class CampaignCranes(CampaignView, DerivedList):
    """List the cranes that a campaign has still to reach, the longest uninspected first."""

    queryset = CraneState.objects.none()
    serializer_class = serializers.CampaignCraneSerializer
    order, orders = "last_date", {name: name for name in campaigns.ORDERS}

    def listed(self, **arguments: int) -> Any:
        from mining.signals.worklist import worklist_of

        self.worklist = worklist_of(self.campaign(**arguments), _table())
        return self.worklist.cranes

    def named(self, rows: list) -> Any:
        return self.worklist.dated(rows)


@needs(Ability.OVERSEE)
@extend_schema(filters=True, responses={200: serializers.InspectorsSerializer, 202: JobSerializer})
class InspectorList(SearchView):
    """Get what each inspector found against what was expected. A difference is a reason to look, not a finding."""

    serializer_class = serializers.InspectorsSerializer
    filter_fields = FunnelForm.base_fields

    def answer(self, **arguments: int) -> Any:
        refuse_stray_parameters(self.request, self, ())
        form = checked(FunnelForm(self.request.query_params, user=self.request.user))
        found = inspectors_for(self.request.user, form.cleaned_data["item"], form.scope)
        about = {"item": found.item and found.item.plain_key, "notes": [INTRODUCTION, *found.notes]}
        return self.get_serializer(about | {"figures": self.searched, "inspectors": found.rows}).data


urlpatterns = [
    path("signals/", SignalList.as_view(), name="signals-list"),
    path("signals/search/", SearchDetail.as_view(), name="signals-search"),
    path("signals/<int:pk>/", SignalDetail.as_view(), name="signals-detail"),
    path("signals/<int:pk>/inspections/", SignalInspections.as_view(), name="signals-inspections"),
    path("campaigns/", CampaignList.as_view(), name="campaigns-list"),
    path("campaigns/<int:pk>/", CampaignDetail.as_view(), name="campaigns-detail"),
    path("campaigns/<int:pk>/equipment/", CampaignCranes.as_view(), name="campaigns-cranes"),
    path("inspectors/", InspectorList.as_view(), name="signals-inspectors"),
]
