from django.urls import path

from mining.preprocessing import views

app_name = "preprocessing"

urlpatterns = [
    path("", views.dataset_list, name="list"),
    path("new/", views.new_dataset, name="new"),
    path("<int:pk>/", views.dataset_detail, name="detail"),
    path("<int:pk>/change/", views.new_dataset, name="change"),
    path("<int:pk>/rerun/", views.rerun, name="rerun"),
    path("<int:pk>/delete/", views.delete, name="delete"),
    path("<int:pk>/boolean/", views.boolean_table, name="boolean"),
    path("<int:pk>/categorical/", views.categorical_table, name="categorical"),
    path("<int:pk>/steps/<slug:step>/", views.step_rows, name="step"),
]
