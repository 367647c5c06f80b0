"""The API's parameters and JSON for the pages that qizhongjixie/pages/paging.py reads."""

import re
from typing import Any

from django.db.models import QuerySet
from django.utils.translation import gettext as _
from rest_framework import serializers
from rest_framework.pagination import BasePagination, PageNumberPagination
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.urls import replace_query_param

from qizhongjixie.api.filtering import query_parameter, refuse_stray_parameters
from qizhongjixie.pages.paging import PAGE_ROWS, Page, key_page

LARGEST_PAGE = 1000
_PAGE = re.compile(r"(?:last|(?:after|before):([0-9]{1,18}))?")


class KeyPagination(BasePagination):
    """In the view's `order`, by default that of id. The view's `orders` maps the values of `?order=` to fields."""

    def paginate_queryset(self, queryset: QuerySet, request: Request, view: Any = None) -> list:  # type: ignore[override]
        refuse_stray_parameters(request, view, [each["name"] for each in self.get_schema_operation_parameters(view)])
        _check_page(request.query_params.get("page", ""), queryset)
        order = _asked(request, "order", serializers.ChoiceField(list(_orders(view))))
        size = _asked(request, "page_size", serializers.IntegerField(min_value=1, max_value=LARGEST_PAGE))
        field = _orders(view)[order] if order else getattr(view, "order", "pk")
        self.address = request.build_absolute_uri()
        self.page = self.read_page(request, queryset, field, size or PAGE_ROWS)
        return self.page.rows

    def read_page(self, request: Request, rows: QuerySet, order: str, size: int) -> Page:
        return key_page(request, rows, order, size=size)

    def get_paginated_response(self, data: Any) -> Response:
        links = {"next": self.page.next, "previous": self.page.previous}
        links = {name: token and replace_query_param(self.address, "page", token) for name, token in links.items()}
        return Response({**links, "results": data})

    def get_paginated_response_schema(self, schema: Any) -> dict[str, Any]:
        link = {"type": "string", "nullable": True}
        properties = {"next": link, "previous": link, "results": schema}
        return {"type": "object", "required": list(properties), "properties": properties}

    def get_schema_operation_parameters(self, view: Any) -> list[dict[str, Any]]:
        parameters = [
            query_parameter("page", "As `next` or `previous` gives it, or `last`.", pattern=f"^{_PAGE.pattern}$"),
            query_parameter("page_size", "", type="integer", minimum=1, maximum=LARGEST_PAGE, default=PAGE_ROWS),
        ]
        if orders := _orders(view):
            parameters.append(query_parameter("order", "With a minus sign, the highest first.", enum=list(orders)))
        return parameters


class NumberedPagination(PageNumberPagination):
    """For rows that have no key, such as the readings of a log."""

    page_size = PAGE_ROWS
    page_size_query_param = "page_size"
    max_page_size = LARGEST_PAGE


def _orders(view: Any) -> dict[str, str]:
    return {sign + name: sign + field for name, field in getattr(view, "orders", {}).items() for sign in ("", "-")}


def _asked(request: Request, name: str, field: serializers.Field) -> Any:
    try:
        return (value := request.query_params.get(name)) and field.run_validation(value)
    except serializers.ValidationError as error:
        raise serializers.ValidationError({name: error.detail}) from None


def _check_page(page: str, rows: QuerySet) -> None:
    """Refuse a page that cannot be found. Given the first in its place, a program would read the same rows twice."""
    if not (match := _PAGE.fullmatch(page)):
        raise serializers.ValidationError({"page": _("Pages have no numbers. Follow the address in “next”.")})
    if match[1] and not rows.model._default_manager.filter(pk=int(match[1])).exists():
        raise serializers.ValidationError({"page": _("The list has changed. Start again from its first page.")})
