from django.urls import path

from mining.documents import views

app_name = "documents"

urlpatterns = [path("", views.reports, name="reports")]
