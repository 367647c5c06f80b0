from collections.abc import Callable

from django.db import connection
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.deprecation import MiddlewareMixin

from qizhongjixie.database.lock_waits import BUSY, RETRY_AFTER_SECONDS, Busy, RequestWrites
from qizhongjixie.messages import Refusal

View = Callable[[HttpRequest], HttpResponse]

# Style attributes size the progress and rate bars. No script runs unless it is one of our files.
POLICY = (
    "default-src 'self'; img-src 'self' data:; style-src-attr 'unsafe-inline'; object-src 'none'; "
    "base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
)


def content_security_policy(get_response: View) -> View:
    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        response.headers.setdefault("Content-Security-Policy", POLICY)
        return response

    return middleware


class BusyMiddleware:
    """Tells the server when a request waits for a database lock, and responds to one that cannot get it."""

    def __init__(self, get_response: View) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        with connection.execute_wrapper(RequestWrites()):
            return self.get_response(request)

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if not isinstance(error, Busy):
            return None
        # The retry form cannot carry a file, and must not carry a password. For those, the user reloads the page.
        can_hold = not request.FILES and not any("password" in name for name in request.POST)
        typed = list(request.POST.lists()) if can_hold else None
        response = render(request, "busy.html", {"reason": BUSY, "typed": typed}, status=503)
        response["Retry-After"] = RETRY_AFTER_SECONDS
        if request.method == "GET":
            response["Refresh"] = RETRY_AFTER_SECONDS
        return response


class RefusalMiddleware(MiddlewareMixin):
    """Shows a refusal that no view caught, such as a second click on something that is gone."""

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if isinstance(error, Refusal):
            return render(request, "refusal.html", {"reason": error.message}, status=409)
        return None
