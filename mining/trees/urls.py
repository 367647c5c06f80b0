from django.urls import path

from mining.trees.views import runs, tabs

app_name = "trees"
urlpatterns = [
    path("", runs.latest, name="latest"),
    path("all/", runs.run_list, name="list"),
    path("new/<int:pk>/", runs.new, name="new"),
    path("<int:pk>/", tabs.detail, name="detail"),
    path("<int:pk>/rules/", tabs.rules, name="rules"),
    path("<int:pk>/accuracy/", tabs.accuracy, name="accuracy"),
    path("<int:pk>/leaves/<int:number>/", tabs.leaf, name="leaf"),
    path("<int:pk>/unusual/", tabs.unusual, name="unusual"),
    path("<int:pk>/predict/", tabs.try_findings, name="predict"),
    path("<int:pk>/rerun/", runs.rerun, name="rerun"),
    path("<int:pk>/delete/", runs.delete, name="delete"),
]
