from django.contrib import messages
from django.contrib.auth import update_session_auth_hash
from django.core.exceptions import PermissionDenied
from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_POST

from qizhongjixie.accounts import editing, throttle, tokens
from qizhongjixie.accounts.access import SignedInRequest, needs
from qizhongjixie.accounts.forms import AuditFilter, OwnPasswordForm, TokenForm, UserForm
from qizhongjixie.accounts.models import AuditEvent, Token, User
from qizhongjixie.accounts.once import once
from qizhongjixie.accounts.roles import Ability
from qizhongjixie.accounts.trail import entries, trail_table
from qizhongjixie.database.lock_waits import waiting_briefly
from qizhongjixie.files.exports import table_response
from qizhongjixie.pages.paging import key_page


@needs(Ability.READ)
@sensitive_post_parameters()
def my_account(request: SignedInRequest) -> HttpResponse:
    form = OwnPasswordForm(request.user, request.POST if request.method == "POST" else None)
    if form.is_valid():
        password, revoke_tokens = form.cleaned_data["new_password1"], form.cleaned_data.get("revoke_tokens", False)
        editing.change_own_password(request.user, password, revoke_tokens=revoke_tokens)
        update_session_auth_hash(request, request.user)
        messages.success(request, _("Your password has been changed."))
        return redirect("home")
    return render(request, "accounts/password.html", {"form": form})


@needs(Ability.READ)
@once
def my_tokens(request: SignedInRequest) -> HttpResponse:
    form = TokenForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        tokens.add_token(request.user, form.cleaned_data["name"], by=request.user)
        return redirect("accounts:tokens")
    # The page that shows a secret also generates it, so it is never kept in a session, a cookie or a URL.
    new = request.user.tokens.filter(digest=None) if request.method == "GET" else ()
    with waiting_briefly():
        secrets = [(token, secret) for token in new if (secret := token.draw_secret())]
    context = {"form": form, "secrets": secrets, "tokens": request.user.tokens.all()}
    return render(request, "accounts/tokens.html", context)


@needs(Ability.READ)
@require_POST
def revoke_token(request: SignedInRequest, pk: int) -> HttpResponse:
    token = get_object_or_404(Token, pk=pk)
    if not request.user.can_change(token.user_id):
        raise PermissionDenied
    tokens.revoke(token, by=request.user)
    return redirect("accounts:tokens") if token.user == request.user else redirect("accounts:user", token.user_id)


@needs(Ability.CONFIGURE)
def user_list(request: SignedInRequest) -> HttpResponse:
    context = {"page": key_page(request, User.objects.all(), "username"), "lockouts": throttle.lockouts()}
    return render(request, "accounts/users.html", context)


@needs(Ability.CONFIGURE)
@sensitive_post_parameters()
@once
def edit_user(request: SignedInRequest, pk: int | None = None) -> HttpResponse:
    edited = get_object_or_404(User, pk=pk) if pk is not None else None
    form = UserForm(request.POST if request.method == "POST" else None, instance=edited, editor=request.user)
    if form.saved_by(lambda: editing.save_user(pk, form.cleaned_data, request.user)):
        if pk == request.user.pk and form.cleaned_data["new_password"]:
            update_session_auth_hash(request, User.objects.get(pk=pk))
        messages.success(request, _("The user %(name)s has been saved.") % {"name": form.cleaned_data["username"]})
        return redirect("accounts:users")
    form.ask_for_the_password_again()
    context = {"form": form, "tokens": edited.tokens.all() if edited else (), "lockouts": throttle.lockouts()}
    return render(request, "accounts/user.html", context)


@needs(Ability.CONFIGURE)
@require_POST
def unlock_user(request: SignedInRequest, pk: int) -> HttpResponse:
    user = get_object_or_404(User, pk=pk)
    throttle.unlock(user, by=request.user)
    messages.success(request, _("%(name)s is no longer locked out.") % {"name": user.username})
    return redirect("accounts:users")


@needs(Ability.AUDIT)
def audit_trail(request: SignedInRequest) -> HttpResponseBase:
    filters = AuditFilter(request.GET, AuditEvent.objects.prefetch_related("user"))
    events = filters.qs if filters.is_valid() else filters.queryset.none()
    if "format" in request.GET:
        return table_response("audit-trail", request.GET["format"], *trail_table(events.order_by("-pk").iterator(1000)))
    page = key_page(request, events)
    return render(request, "accounts/audit.html", {"form": filters.form, "page": page, "entries": entries(page)})
