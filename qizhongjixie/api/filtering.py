"""The pages' own filters, as query parameters."""

from collections.abc import Mapping
from copy import deepcopy
from typing import Any

from django import forms
from django.db.models import QuerySet
from rest_framework.exceptions import ValidationError
from rest_framework.filters import BaseFilterBackend
from rest_framework.request import Request

from qizhongjixie.api.paging import query_parameter


class FilterBackend(BaseFilterBackend):
    """Applies the view's `filterset_class`."""

    def filter_queryset(self, request: Request, queryset: Any, view: Any) -> QuerySet:
        kind = getattr(view, "filterset_class", None)
        return checked(kind(request.query_params, queryset)).qs if kind else queryset

    def get_schema_operation_parameters(self, view: Any) -> list[dict[str, Any]]:
        if kind := getattr(view, "filterset_class", None):
            # A copy, as a filter keeps the first field that it builds.
            filters = deepcopy(kind.base_filters)
            return _parameters({name: (each.field, each.extra.get("choices")) for name, each in filters.items()})
        return _parameters({name: (field, None) for name, field in getattr(view, "filter_fields", {}).items()})


def checked(filters: Any) -> Any:
    """A filter set or form. One that cannot be read is refused: any list would pass for its answer."""
    if not filters.is_valid():
        raise ValidationError({name: list(errors) for name, errors in filters.errors.items()})
    return filters


def _parameters(fields: Mapping[str, tuple[forms.Field, Any]]) -> list[dict[str, Any]]:
    return [
        query_parameter(name, "" if field.widget.is_hidden else str(field.label), **_schema(field, choices))
        for name, (field, choices) in fields.items()
    ]


def _schema(field: forms.Field, choices: Any) -> dict[str, Any]:
    if isinstance(field, forms.IntegerField):
        return {"type": "integer", "minimum": field.min_value, "maximum": field.max_value}
    if isinstance(field, forms.DateField):
        return {"format": "date"}
    # Choices that a function gives may depend on the records.
    return {"enum": [key for key, _name in choices]} if isinstance(choices, list) else {}
