"""Access control for every view. A view that does not declare the ability it needs is closed to everyone."""

from collections.abc import Callable
from typing import Any, TypeVar

from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.utils.cache import add_never_cache_headers
from django.utils.deprecation import MiddlewareMixin

from qizhongjixie.accounts.models import User
from qizhongjixie.accounts.roles import Ability

View = TypeVar("View", bound=Callable[..., Any])

READING_METHODS = {"GET", "HEAD", "OPTIONS"}


class SignedInRequest(HttpRequest):
    user: User


def needs(ability: Ability, *, to_change: Ability | None = None) -> Callable[[View], View]:
    """Declares the ability that a view needs. `to_change` is needed instead for any request but a read."""

    def mark(view: View) -> View:
        view.abilities = (ability, to_change or ability)  # type: ignore[attr-defined]
        return view

    return mark


def ability_for(view: Any, method: str | None) -> Ability | None:
    """The ability that `method` needs, from the view or the API class behind it."""
    to_read, to_change = getattr(getattr(view, "cls", view), "abilities", (None, None))
    return to_read if method in READING_METHODS else to_change


def admits(user: Any, ability: Ability | None) -> bool:
    return ability is Ability.PUBLIC or (user.is_authenticated and user.can(ability))


class AccessMiddleware(MiddlewareMixin):
    def process_view(self, request: HttpRequest, view: Any, args: Any, kwargs: Any) -> HttpResponse | None:
        # An API view knows its caller only after reading the token, and then asks `admits` itself.
        if hasattr(view, "cls") or admits(request.user, ability_for(view, request.method)):
            return None
        if request.user.is_authenticated:
            raise PermissionDenied
        if request.headers.get("HX-Request"):
            return HttpResponse(headers={"HX-Refresh": "true"}, status=401)
        return redirect_to_login(request.get_full_path())

    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        # Tablets are shared: after signing out, the back button must not show records.
        if "Cache-Control" not in response:
            add_never_cache_headers(response)
        return response
