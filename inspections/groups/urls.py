from django.urls import path

from inspections.groups import views

app_name = "groupings"

urlpatterns = [
    path("", views.grouping_list, name="list"),
    path("<int:pk>/stop/", views.set_in_use, {"in_use": False}, name="stop"),
    path("<int:pk>/use/", views.set_in_use, {"in_use": True}, name="use"),
]
