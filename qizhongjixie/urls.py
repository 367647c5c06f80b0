from django.urls import include, path
from django.views.i18n import set_language

from qizhongjixie.accounts.access import needs
from qizhongjixie.accounts.roles import Ability

# Features are named, not imported: the site itself depends on none of them.
urlpatterns = [
    path("language/", needs(Ability.PUBLIC)(set_language), name="set_language"),
    path("api/v1/", include("qizhongjixie.api.urls")),
    path("accounts/", include("qizhongjixie.accounts.urls")),
    path("jobs/", include("qizhongjixie.jobs.urls")),
    path("uploads/", include("inspections.uploads.urls")),
    path("inspections/", include("inspections.records.urls")),
    path("groupings/", include("inspections.groups.urls")),
    path("catalogue/", include("inspections.catalogue.urls")),
    path("datasets/", include("mining.preprocessing.urls")),
    path("rules/", include("mining.associations.urls")),
    path("trees/", include("mining.trees.urls")),
    path("brakes/", include("mining.brakes.urls")),
    path("reliability/", include("mining.reliability.urls")),
    path("measurements/", include("mining.wear.urls")),
    path("signals/", include("mining.signals.urls")),
    path("analysis/", include("mining.analysis.urls")),
    path("report/", include("mining.documents.urls")),
    path("letters/", include("mining.letters.urls")),
    path("", include("mining.fleet.urls")),
]
