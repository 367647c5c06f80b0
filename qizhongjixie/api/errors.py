"""Every error has one shape: {"error": {"code": ..., "message": ..., "fields": {name: [message]}}}."""

import logging
from collections.abc import Iterator
from typing import Any

from django.core import exceptions as django_errors
from django.http import Http404, HttpRequest, JsonResponse
from django.utils.translation import gettext as _
from django.views.decorators.csrf import csrf_exempt
from rest_framework import exceptions, serializers
from rest_framework.response import Response
from rest_framework.views import exception_handler

from qizhongjixie.accounts.access import needs
from qizhongjixie.accounts.roles import Ability
from qizhongjixie.database.lock_waits import BUSY, RETRY_AFTER_SECONDS, Busy
from qizhongjixie.messages import Refusal
from qizhongjixie.translations import say

logger = logging.getLogger(__name__)


class ErrorDetailSerializer(serializers.Serializer):
    code = serializers.CharField()
    message = serializers.CharField()

    def get_fields(self) -> dict[str, serializers.Field]:
        # Added here, because a class attribute called `fields` would hide the serializer's own.
        return super().get_fields() | {
            "fields": serializers.DictField(child=serializers.ListField(child=serializers.CharField()))
        }


class ErrorSerializer(serializers.Serializer):
    error = ErrorDetailSerializer()


class Unavailable(exceptions.APIException):
    status_code = 503
    # Sent as Retry-After.
    wait = RETRY_AFTER_SECONDS


def error_response(error: Exception, context: dict[str, Any]) -> Response:
    known = _as_api_error(error)
    response = exception_handler(known, context) or Response(status=known.status_code)
    if isinstance(known, exceptions.ValidationError):
        fields: dict[str, list[str]] = {}
        for name, message in _flattened(known.detail):
            fields.setdefault(name, []).append(message)
        summary = " ".join(f"{name}: {' '.join(messages)}".removeprefix(": ") for name, messages in fields.items())
        response.data = _body("invalid", summary, fields)
    else:
        response.data = _body(getattr(known.detail, "code", known.default_code), str(known.detail), {})
    return response


@needs(Ability.PUBLIC)
@csrf_exempt
def no_such_address(request: HttpRequest) -> JsonResponse:
    message = _("The API has no such address. Addresses end in a slash, and /api/v1/docs/ lists them.")
    return JsonResponse(_body("not_found", message, {}), status=404)


def _as_api_error(error: Exception) -> exceptions.APIException:
    if isinstance(error, exceptions.APIException):
        return error
    if isinstance(error, Http404):
        return exceptions.NotFound()
    if isinstance(error, django_errors.PermissionDenied):
        return exceptions.PermissionDenied()
    if isinstance(error, Refusal):
        return exceptions.ParseError(say(error.message), "refused")
    if isinstance(error, Busy):
        return Unavailable(say(BUSY), "busy")
    if isinstance(error, django_errors.SuspiciousOperation | RecursionError):
        return exceptions.ParseError(_("The request is too large, or nested too deeply."), "too_large")
    logger.error("The API failed", exc_info=error)
    return exceptions.APIException()


def _flattened(detail: Any, name: str = "") -> Iterator[tuple[str, str]]:
    if isinstance(detail, dict):
        for key, part in detail.items():
            yield from _flattened(part, name if key == "non_field_errors" else f"{name}.{key}".removeprefix("."))
    elif isinstance(detail, list):
        for part in detail:
            yield from _flattened(part, name)
    else:
        yield name, str(detail)


def _body(code: str, message: str, fields: dict[str, list[str]]) -> dict[str, Any]:
    return {"error": {"code": code, "message": message, "fields": fields}}
