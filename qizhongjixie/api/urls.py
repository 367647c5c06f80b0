from django.urls import include, path, re_path

from qizhongjixie.api.errors import no_such_address
from qizhongjixie.api.reference import SchemaView, docs

app_name = "api"

urlpatterns = [
    path("schema/", SchemaView.as_view(), name="schema"),
    path("docs/", docs, name="docs"),
    path("", include("qizhongjixie.accounts.api")),
    path("", include("qizhongjixie.jobs.api")),
    path("", include("inspections.uploads.api")),
    path("", include("inspections.records.api")),
    path("", include("mining.preprocessing.api")),
    path("", include("mining.associations.api")),
    path("", include("mining.trees.api")),
    path("", include("mining.analysis.api")),
    path("", include("mining.fleet.api")),
    path("", include("mining.letters.api")),
    path("", include("mining.reliability.api")),
    path("", include("mining.wear.api")),
    path("", include("mining.documents.api")),
    path("", include("mining.signals.api")),
    path("", include("mining.brakes.api")),
    re_path("", no_such_address, name="missing"),
]
