from django.urls import path

from mining.forecast import views

app_name = "forecast"

urlpatterns = [
    path("", views.inspect_next, name="next"),
    path("checklist/", views.checklist, name="checklist"),
    path("backtest/", views.backtest, name="backtest"),
]
