"""Adding and changing users. Each change is audited, and may end the user's sessions and tokens."""

from datetime import datetime
from typing import Any

from django.core.exceptions import PermissionDenied
from django.db import IntegrityError, transaction
from django.db.models import Q
from django.utils.translation import gettext as _

from qizhongjixie.accounts import audit
from qizhongjixie.accounts.models import AuditEvent, User
from qizhongjixie.accounts.roles import Role
from qizhongjixie.accounts.stale import Shared, Values, minute_of
from qizhongjixie.accounts.throttle import forget_failures
from qizhongjixie.accounts.tokens import revoke_all
from qizhongjixie.accounts.trail import Detail, Details
from qizhongjixie.messages import Message, Refusal

FIELDS = ("username", "full_name", "role", "is_active")
PASSWORD_SET = "password_set"


def shared_user(user: User, editor: User) -> Shared:
    def lock() -> None:
        # The editor's row too, or two administrators could take away each other's rights at one moment.
        rows = User.objects.select_for_update().filter(pk__in=[user.pk, editor.pk]).order_by("pk")
        if (editor.pk, Role.ADMIN, True) not in rows.values_list("pk", "role", "is_active"):
            raise PermissionDenied

    def read() -> Values:
        # The stamp holds when the password was last set, from the audit trail, so that no page holds a hash of it.
        sets_password = Q(action__in=("user.password", "user.reset")) | Q(after__has_key="new_password")
        events = AuditEvent.objects.filter(sets_password, about=user.audit_key).order_by("pk")
        set_at = events.values_list("at", flat=True).last()
        return {**User.objects.values(*FIELDS).get(pk=user.pk), PASSWORD_SET: set_at}

    def details() -> Details:
        return {PASSWORD_SET: Detail(_("Password last set"), lambda at: minute_of(datetime.fromisoformat(at)))}

    return Shared(user.audit_key, read, lock, details, actions=("user.change", "user.reset", "user.password"))


@transaction.atomic
def save_user(pk: int | None, values: dict[str, Any], editor: User) -> User:
    """Add a user if `pk` is None. `values` has the `FIELDS`, and a `new_password` that may be blank."""
    user = User.objects.select_for_update().get(pk=pk) if pk else User()
    after = {name: values[name] for name in FIELDS if not pk or values[name] != getattr(user, name)}
    before = {name: getattr(user, name) for name in after}
    for name, value in after.items():
        setattr(user, name, value)
    if password := values["new_password"]:
        user.set_password(password)
        forget_failures(user)
        after["new_password"] = "***"
    if pk and (password or "is_active" in after):
        end_access(user, by=editor)
    try:
        user.save()
    except IntegrityError:
        raise Refusal(Message("The user name %(name)s has just been taken.", name=user.username)) from None
    if not pk:
        summary = Message("Added the user %(name)s", name=user.username)
        audit.record(editor, "user.create", summary, about=user.audit_key, after=after)
    elif after:
        summary = Message("Changed the user %(name)s", name=user.username)
        audit.record(editor, "user.change", summary, about=user.audit_key, before=before, after=after)
    return user


def end_access(user: User, *, by: User | None) -> None:
    """End every session and token for good. The caller has locked the user, and saves them."""
    user.session_round += 1
    revoke_all(user, by=by)


def change_own_password(user: User, password: str, *, revoke_tokens: bool) -> None:
    """Other sessions end with the old password. Tokens stay unless asked, as a hoist's feed may depend on one."""
    user.set_password(password)
    with transaction.atomic():
        user.lock()
        user.save(update_fields=["password", "has_issued_password"])
        if revoke_tokens:
            revoke_all(user, by=user)
        audit.record(user, "user.password", Message("Changed their own password"), about=user.audit_key)
