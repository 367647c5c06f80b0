from django.contrib import messages
from django.contrib.auth import update_session_auth_hash
from django.contrib.auth.forms import PasswordChangeForm
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_POST

from qizhongjixie.accounts import audit
from qizhongjixie.accounts.access import SignedInRequest, needs
from qizhongjixie.accounts.forms import AuditFilter, TokenForm, UserForm
from qizhongjixie.accounts.models import AuditEvent, Token, User
from qizhongjixie.accounts.roles import Ability
from qizhongjixie.accounts.tokens import issue_token
from qizhongjixie.accounts.trail import with_changes
from qizhongjixie.messages import Message
from qizhongjixie.paging import key_page


@needs(Ability.READ)
@sensitive_post_parameters()
def my_account(request: SignedInRequest) -> HttpResponse:
    form = PasswordChangeForm(request.user, request.POST if request.method == "POST" else None)
    if form.is_valid():
        with transaction.atomic():
            form.save()
            audit.record(request.user, "user.password", Message("Changed their own password"))
        update_session_auth_hash(request, request.user)
        messages.success(request, _("Your password has been changed."))
        return redirect("home")
    return render(request, "accounts/password.html", {"form": form})


@needs(Ability.READ)
def my_tokens(request: SignedInRequest) -> HttpResponse:
    form, secret = TokenForm(request.POST if request.method == "POST" else None), None
    if form.is_valid():
        secret = issue_token(request.user, form.cleaned_data["name"], by=request.user)
        form = TokenForm()
    return render(
        request, "accounts/tokens.html", {"form": form, "secret": secret, "tokens": request.user.tokens.all()}
    )


@needs(Ability.READ)
@require_POST
def revoke_token(request: SignedInRequest, pk: int) -> HttpResponse:
    token = get_object_or_404(Token, pk=pk)
    if not request.user.can_change(token.user_id):
        raise PermissionDenied
    summary = Message("Revoked the API token %(name)s of %(user)s", name=token.name, user=token.user.username)
    with transaction.atomic():
        token.delete()
        audit.record(request.user, "token.revoke", summary)
    return redirect("accounts:tokens") if token.user == request.user else redirect("accounts:user", token.user_id)


@needs(Ability.CONFIGURE)
def user_list(request: SignedInRequest) -> HttpResponse:
    return render(request, "accounts/users.html", {"page": key_page(request, User.objects.all(), "username")})


@needs(Ability.CONFIGURE)
@sensitive_post_parameters()
def edit_user(request: SignedInRequest, pk: int | None = None) -> HttpResponse:
    edited = get_object_or_404(User, pk=pk) if pk is not None else None
    form = UserForm(request.POST if request.method == "POST" else None, instance=edited, editor=request.user)
    if form.is_valid():
        user = _save_user(form, request.user)
        if user == request.user:
            update_session_auth_hash(request, user)
        messages.success(request, _("The user %(name)s has been saved.") % {"name": user.username})
        return redirect("accounts:users")
    return render(request, "accounts/user.html", {"form": form, "tokens": edited.tokens.all() if edited else ()})


@transaction.atomic
def _save_user(form: UserForm, editor: User) -> User:
    from axes.utils import reset

    is_new, user = form.instance.pk is None, form.save(commit=False)
    fields = [name for name in UserForm.Meta.fields if is_new or name in form.changed_data]
    before, after = {name: form.initial.get(name) for name in fields}, {name: getattr(user, name) for name in fields}
    if password := form.cleaned_data["new_password"]:
        user.set_password(password)
        reset(username=user.username)
        after["new_password"] = "***"
    user.save()
    if is_new:
        audit.record(editor, "user.create", Message("Added the user %(name)s", name=user.username), after=after)
    elif after:
        summary = Message("Changed the user %(name)s", name=user.username)
        audit.record(editor, "user.change", summary, before=before, after=after)
    return user


@needs(Ability.AUDIT)
def audit_trail(request: SignedInRequest) -> HttpResponse:
    filters = AuditFilter(request.GET, AuditEvent.objects.prefetch_related("user"))
    page = key_page(request, filters.qs if filters.is_valid() else filters.queryset.none())
    return render(request, "accounts/audit.html", {"form": filters.form, "page": page, "events": with_changes(page)})
