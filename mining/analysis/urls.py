from django.urls import path

from mining.analysis import views

app_name = "analysis"
urlpatterns = [path("freshness/", views.freshness, name="freshness")]
