from django.urls import path

from mining.trees import reports, views

app_name = "trees"
urlpatterns = [
    path("", views.latest, name="latest"),
    path("all/", views.run_list, name="list"),
    path("new/<int:pk>/", views.new, name="new"),
    path("<int:pk>/", reports.detail, name="detail"),
    path("<int:pk>/rules/", reports.rules, name="rules"),
    path("<int:pk>/accuracy/", reports.accuracy, name="accuracy"),
    path("<int:pk>/accuracy/mcnemar/", reports.mcnemar_tests, name="mcnemar"),
    path("<int:pk>/leaves/<int:number>/", reports.leaf, name="leaf"),
    path("<int:pk>/unusual/", reports.unusual, name="unusual"),
    path("<int:pk>/predict/", reports.try_findings, name="predict"),
    path("<int:pk>/rerun/", views.rerun, name="rerun"),
    path("<int:pk>/delete/", views.delete, name="delete"),
]
