from django.urls import path

from mining.associations.views import comparisons, mining, rules, runs

app_name = "associations"
urlpatterns = [
    path("", runs.latest, name="latest"),
    path("runs/", runs.run_list, name="list"),
    path("new/<int:pk>/", mining.new, name="new"),
    path("new/<int:pk>/count/", mining.live_count, name="count"),
    path("<int:pk>/", runs.trusted, name="detail"),
    path("<int:pk>/all/", runs.every_rule, name="all"),
    path("<int:pk>/charts/", runs.charts, name="charts"),
    path("<int:pk>/download/", runs.download, name="download"),
    path("<int:pk>/rerun/", runs.rerun, name="rerun"),
    path("<int:pk>/delete/", runs.delete, name="delete"),
    path("<int:pk>/<int:number>/", rules.detail, name="rule"),
    path("<int:pk>/<int:number>/download/", rules.download, name="rule_download"),
    path("<int:pk>/compare/", comparisons.choose, name="compare"),
    path("<int:pk>/compare/<int:number>/", comparisons.detail, name="comparison"),
    path("<int:pk>/compare/<int:number>/download/", comparisons.download, name="comparison_download"),
]
