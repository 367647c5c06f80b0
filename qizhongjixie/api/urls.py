from django.urls import include, path, re_path
from drf_spectacular.views import SpectacularAPIView, SpectacularSwaggerSplitView
from rest_framework.authentication import SessionAuthentication

from qizhongjixie.accounts.access import needs
from qizhongjixie.accounts.roles import Ability
from qizhongjixie.api.authentication import TokenAuthentication
from qizhongjixie.api.errors import no_such_address
from qizhongjixie.api.permissions import HasAbility

app_name = "api"


@needs(Ability.READ)
class SchemaView(SpectacularAPIView):
    authentication_classes = (TokenAuthentication, SessionAuthentication)
    permission_classes = (HasAbility,)


@needs(Ability.READ)
class DocsView(SpectacularSwaggerSplitView):
    authentication_classes = (TokenAuthentication, SessionAuthentication)
    permission_classes = (HasAbility,)
    url_name = "api:schema"


urlpatterns = [
    path("schema/", SchemaView.as_view(), name="schema"),
    path("docs/", DocsView.as_view(), name="docs"),
    path("", include("qizhongjixie.jobs.api")),
    path("", include("mining.brakes.api")),
    re_path("", no_such_address),
]
