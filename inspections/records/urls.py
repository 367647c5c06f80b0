from django.urls import path

from inspections.records import views

app_name = "inspections"

urlpatterns = [
    path("", views.inspection_list, name="list"),
    path("total/", views.inspection_total, name="total"),
    path("download/", views.inspection_download, name="download"),
    path("<int:pk>/", views.inspection_detail, name="detail"),
    path("<int:pk>/withdraw/", views.set_in_use, {"in_use": False}, name="withdraw"),
    path("<int:pk>/restore/", views.set_in_use, {"in_use": True}, name="restore"),
]
