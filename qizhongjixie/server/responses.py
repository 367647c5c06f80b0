"""Responses about the server itself, such as the health check. They are plain text, as templates may not work."""

import errno
import logging

from django.conf import settings
from django.core.exceptions import DisallowedHost
from django.db import Error as DatabaseError
from django.db import OperationalError, connection
from django.http import HttpRequest, HttpResponse
from django.utils import translation
from django.utils.deprecation import MiddlewareMixin

from qizhongjixie.checks import redis_problem
from qizhongjixie.messages import Message
from qizhongjixie.translations import say

logger = logging.getLogger(__name__)

HEALTH_PATHS = {"/health", "/health/"}
NO_ROOM = {errno.ENOSPC, errno.EDQUOT, errno.EFBIG}
MYSQL_TABLE_FULL = 1114


class HostingMiddleware(MiddlewareMixin):
    """Runs first, so that a health check needs neither the site's host name nor TLS."""

    def process_request(self, request: HttpRequest) -> HttpResponse | None:
        if request.path in HEALTH_PATHS:
            return _health()
        try:
            request.get_host()
        except DisallowedHost:
            return _unknown_host(request)
        return None

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if not _is_for_want_of_room(error):
            return None
        logger.error("The disk is full: %s", error)
        full = Message("The server's disk is full, so this could not be saved. Please tell your administrator.")
        return _plain(say(full), 507)


def _health() -> HttpResponse:
    """Anyone may ask, so the cause goes only to the log."""
    try:
        with connection.cursor() as cursor:
            cursor.execute("SELECT COUNT(*) FROM django_migrations")
        problem: object = redis_problem()
    except DatabaseError as error:
        problem = error
    if problem:
        logger.warning("Unhealthy: %s", problem)
    return _plain("unavailable", 503) if problem else _plain("ok", 200)


def _unknown_host(request: HttpRequest) -> HttpResponse:
    advice = Message(
        "This site has not been told that it goes by the name %(host)s. Its administrator can add that name, without "
        "the port, to QZJX_ALLOWED_HOSTS and restart it.",
        host=request.headers.get("Host", "")[:100],
    )
    lines = []
    for language, _ in settings.LANGUAGES:
        with translation.override(language):
            lines.append(say(advice))
    return _plain("\n\n".join(lines), 400)


def _is_for_want_of_room(error: Exception) -> bool:
    if isinstance(error, OperationalError):
        return error.args[:1] in {(MYSQL_TABLE_FULL,), ("database or disk is full",)}
    return isinstance(error, OSError) and error.errno in NO_ROOM


def _plain(text: str, status: int) -> HttpResponse:
    headers = {"Cache-Control": "no-store", "X-Content-Type-Options": "nosniff"}
    return HttpResponse(f"{text}\n", "text/plain; charset=utf-8", status, headers=headers)
