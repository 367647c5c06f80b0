from typing import Any

from django.db.models import QuerySet
from rest_framework.pagination import BasePagination
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.urls import replace_query_param

from qizhongjixie.paging import PAGE_ROWS, key_page

LARGEST_PAGE = 1000


class KeyPagination(BasePagination):
    """The pages' own paging, in the view's `order` (by default, of id)."""

    def paginate_queryset(self, queryset: QuerySet, request: Request, view: Any = None) -> list:  # type: ignore[override]
        asked = request.query_params.get("page_size", "")
        size = min(int(asked), LARGEST_PAGE) if asked.isdecimal() and len(asked) < 10 and int(asked) else PAGE_ROWS
        self.address = request.build_absolute_uri()
        self.page = key_page(request, queryset, getattr(view, "order", "pk"), size=size)
        return self.page.rows

    def get_paginated_response(self, data: Any) -> Response:
        links = {"next": self.page.next, "previous": self.page.previous}
        links = {name: token and replace_query_param(self.address, "page", token) for name, token in links.items()}
        return Response({**links, "results": data})

    def get_paginated_response_schema(self, schema: Any) -> dict[str, Any]:
        link = {"type": "string", "nullable": True}
        properties = {"next": link, "previous": link, "results": schema}
        return {"type": "object", "required": list(properties), "properties": properties}

    def get_schema_operation_parameters(self, view: Any) -> list[dict[str, Any]]:
        return [
            {"name": name, "in": "query", "required": False, "description": text, "schema": {"type": kind}}
            for name, kind, text in (
                ("page", "string", "As `next` or `previous` gives it, or `last`."),
                ("page_size", "integer", f"{PAGE_ROWS} by default, and at most {LARGEST_PAGE}."),
            )
        ]
