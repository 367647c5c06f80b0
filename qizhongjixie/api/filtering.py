"""The pages' own filters, as query parameters."""

from collections.abc import Iterable
from copy import deepcopy
from functools import cache
from typing import Any

from django import forms
from django.db.models import QuerySet
from django.utils.translation import gettext as _
from rest_framework.exceptions import ValidationError
from rest_framework.filters import BaseFilterBackend
from rest_framework.request import Request


class FilterBackend(BaseFilterBackend):
    """Applies the view's `filterset_class`. A view that filters by a form of its own names its `filter_fields`."""

    def filter_queryset(self, request: Request, queryset: Any, view: Any) -> QuerySet:
        kind = getattr(view, "filterset_class", None)
        return checked(kind(request.query_params, queryset, request=request)).qs if kind else queryset

    def get_schema_operation_parameters(self, view: Any) -> list[dict[str, Any]]:
        return [
            query_parameter(name, "" if field.widget.is_hidden else str(field.label), **_schema(field, choices))
            for name, (field, choices) in _filters(view.__class__).items()
        ]


def query_parameter(name: str, description: str, **schema: Any) -> dict[str, Any]:
    return {"name": name, "in": "query", "description": description, "schema": {"type": "string"} | schema}


def checked(filters: Any) -> Any:
    """A filter set or form. One that cannot be read is refused: any list would pass for its answer."""
    if not filters.is_valid():
        raise ValidationError({name: list(errors) for name, errors in filters.errors.items()})
    return filters


def refuse_stray_parameters(request: Request, view: Any, paging: Iterable[str]) -> None:
    """With a misspelt filter ignored, or one of two values, the wrong rows would pass for the answer.

    Parameters that a view reads and documents by itself are its `own_parameters`.
    """
    known = [*_filters(view.__class__), *getattr(view, "own_parameters", ()), *paging]
    for name, values in request.query_params.lists():
        if name not in known:
            message = _("There is no such parameter. The parameters are: %(names)s.") % {"names": ", ".join(known)}
            raise ValidationError({name[:100]: [message]})
        if len(values) > 1:
            raise ValidationError({name: [_("Give this parameter only once.")]})


@cache
def _filters(view: type) -> dict[str, tuple[forms.Field, Any]]:
    """Each filter's field, and its choices."""
    if kind := getattr(view, "filterset_class", None):
        # A copy, as a filter keeps the first field that it builds.
        return {name: (each.field, each.extra.get("choices")) for name, each in deepcopy(kind.base_filters).items()}
    return {name: (field, None) for name, field in getattr(view, "filter_fields", {}).items()}


def _schema(field: forms.Field, choices: Any) -> dict[str, Any]:
    if isinstance(field, forms.IntegerField):
        return {"type": "integer", "minimum": field.min_value, "maximum": field.max_value}
    if isinstance(field, forms.DateField):
        return {"format": "date"}
    # Choices that a function gives may depend on the records.
    return {"enum": [key for key, _name in choices]} if isinstance(choices, list) else {}
