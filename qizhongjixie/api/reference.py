"""The OpenAPI schema, and the page that shows it."""

from functools import cache
from typing import Any

from django.http import HttpResponse
from django.shortcuts import render
from django.utils.translation import get_language
from drf_spectacular.generators import SchemaGenerator
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from qizhongjixie.accounts.access import SignedInRequest, needs
from qizhongjixie.accounts.roles import Ability


@needs(Ability.READ)
class SchemaView(APIView):
    schema = None

    def get(self, request: Request) -> Response:
        return Response(_schema(get_language()))


@cache
def _schema(language: str) -> dict[str, Any]:
    """One for each language, as the labels of filters and choices are translated."""
    return SchemaGenerator().get_schema(public=True)


@needs(Ability.READ)
def docs(request: SignedInRequest) -> HttpResponse:
    return render(request, "api/docs.html")
