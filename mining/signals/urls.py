from django.urls import path

from mining.signals.views import campaigns, inspectors, signals

app_name = "signals"

urlpatterns = [
    path("", signals.signal_list, name="list"),
    path("<int:pk>/", signals.signal_detail, name="detail"),
    path("<int:pk>/campaign/", campaigns.start, name="start"),
    path("campaigns/", campaigns.campaign_list, name="campaigns"),
    path("campaigns/<int:pk>/", campaigns.campaign_detail, name="campaign"),
    path("campaigns/<int:pk>/end/", campaigns.set_ended, {"is_ended": True}, name="end"),
    path("campaigns/<int:pk>/resume/", campaigns.set_ended, {"is_ended": False}, name="resume"),
    path("campaigns/<int:pk>/delete/", campaigns.delete, name="delete"),
    path("inspectors/", inspectors.funnel, name="inspectors"),
]
