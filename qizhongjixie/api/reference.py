"""The OpenAPI schema, and the page that shows it."""

from django.http import HttpResponse
from django.shortcuts import render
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
        return Response(SchemaGenerator().get_schema(public=True))


@needs(Ability.READ)
def docs(request: SignedInRequest) -> HttpResponse:
    return render(request, "api/docs.html")
