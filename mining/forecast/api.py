"""The forecast for each crane, under /api/v1/."""

from typing import Any

from django.urls import path
from rest_framework import serializers

from inspections.records.api import ItemSerializer
from mining.forecast.wording import cautions, choice_sentence
from mining.reports.api import FleetList, FleetView, figures_or_job
from mining.reports.filters import RiskFilter
from mining.reports.freshness import Fleet
from mining.reports.models import CraneState
from mining.reports.naming import with_advice
from mining.reports.serializers import FreshnessSerializer
from qizhongjixie.translations import say


class ReasonSerializer(serializers.Serializer):
    sentence = serializers.CharField()
    direction = serializers.IntegerField(help_text="1 if it raises the risk, -1 if it lowers it, and otherwise 0.")


class CheckSerializer(serializers.Serializer):
    item = ItemSerializer()
    times = serializers.IntegerField(help_text="How often it was found on this crane.")


class ForecastSerializer(serializers.Serializer):
    equipment = serializers.IntegerField(source="pk")
    equipment_code = serializers.CharField(source="code")
    due_on = serializers.DateField(allow_null=True)
    risk = serializers.FloatField(allow_null=True, help_text="The chance that its next inspection finds a defect.")
    reasons = ReasonSerializer(source="why", many=True)
    check_first = CheckSerializer(source="checks", many=True)


class BacktestSerializer(serializers.Serializer):
    figures = FreshnessSerializer(source="*")
    notes = serializers.SerializerMethodField()
    backtest = serializers.DictField(source="state.backtest", help_text="As `qizhongjixie forecast --json` prints it.")

    def get_notes(self, fleet: Fleet) -> list[str]:
        """Which method gives the chances, and what to beware of."""
        report = fleet.state.backtest
        return [say(note) for note in (choice_sentence(report), *cautions(report))] if fleet.has_figures else []


@figures_or_job(ForecastSerializer(many=True))
class ForecastList(FleetList):
    """List the cranes in service, the riskiest first. The back-test says how far to trust the order."""

    queryset = CraneState.objects.none()
    serializer_class = ForecastSerializer
    filterset_class = RiskFilter

    def named(self, rows: list) -> Any:
        return with_advice(rows)


@figures_or_job(BacktestSerializer())
class Backtest(FleetView):
    """Get the forecast's record on past inspections, against two simple rules."""

    serializer_class = BacktestSerializer


urlpatterns = [
    path("forecast/", ForecastList.as_view(), name="forecast-next"),
    path("forecast/backtest/", Backtest.as_view(), name="forecast-backtest"),
]
