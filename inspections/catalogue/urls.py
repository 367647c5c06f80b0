from django.urls import path

from inspections.catalogue import views
from inspections.catalogue.review import views as review_views

app_name = "catalogue"

urlpatterns = [
    path("", views.item_list, name="items"),
    path("new/", views.item_form, name="new"),
    path("items/<slug:key>/", views.item_detail, name="item"),
    path("items/<slug:key>/edit/", views.item_form, name="edit"),
    path("items/<slug:key>/retire/", views.item_action, {"action": "retire"}, name="retire"),
    path("items/<slug:key>/reinstate/", views.item_action, {"action": "reinstate"}, name="reinstate"),
    path("items/<slug:key>/reset/", views.item_action, {"action": "reset"}, name="reset"),
    path("verdicts/", views.verdicts, name="verdicts"),
    path("try/", views.trial, name="trial"),
    path("download/", views.download, name="download"),
    path("import/", views.import_spreadsheet, name="import"),
    path("rematch/", views.rematch, name="rematch"),
    path("review/", review_views.waiting, name="review"),
    path("review/answered/", review_views.answered, name="answered"),
    path("review/verdicts/", review_views.settle_verdict, name="settle_verdict"),
    path("review/all/", review_views.search, name="search"),
    path("review/<int:pk>/", review_views.phrase_detail, name="phrase"),
    path("review/<int:pk>/settle/", review_views.settle, name="settle"),
    path("review/<int:pk>/undo/", review_views.unsettle, name="unsettle"),
]
