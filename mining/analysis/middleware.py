from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.deprecation import MiddlewareMixin
from django.utils.translation import gettext as _

from mining.analysis.models import AnalysisState

SUCCESSORS = {"preprocessing": "preprocessing:list", "associations": "associations:latest", "trees": "trees:latest"}


class ReplacedAnalysisMiddleware(MiddlewareMixin):
    """The fleet's analysis can be replaced while someone reads it. Their next click leads to the new one."""

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        successor = SUCCESSORS.get(request.resolver_match.namespace) if request.resolver_match else None
        if isinstance(error, Http404) and successor and request.path.startswith(tuple(AnalysisState.now().replaced)):
            messages.info(request, _("The whole fleet's analysis has been updated since you opened that page."))
            return redirect(successor)
        return None
