import secrets
from argparse import ArgumentParser
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from qizhongjixie.accounts import audit
from qizhongjixie.accounts.editing import end_access
from qizhongjixie.accounts.models import User
from qizhongjixie.accounts.roles import Role
from qizhongjixie.accounts.throttle import forget_failures
from qizhongjixie.management.base import SiteCommand
from qizhongjixie.messages import Message, Refusal
from qizhongjixie.translations import say


class Command(SiteCommand):
    help = gettext_lazy(
        "Get back in: make an account an active administrator with a new password, and end its sessions and tokens."
    )

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name", nargs="?", default="admin", help=_("created if need be (default: admin)"))

    @transaction.atomic
    def handle(self, *args: Any, name: str, **options: Any) -> None:
        name, password = User.normalize_username(name), secrets.token_hex(8)
        user = User.objects.select_for_update().filter(username=name).first() or User(username=name)
        before = {"role": user.role, "is_active": user.is_active} if user.pk else None
        user.role, user.is_active = Role.ADMIN, True
        user.set_password(password)
        try:
            user.full_clean()
        except ValidationError as error:
            raise Refusal(Message("%(name)s cannot be used: %(cause)s", name=name, cause=error.messages)) from None
        tokens = list(user.tokens.values_list("name", flat=True)) if user.pk else []
        if user.pk:
            end_access(user, by=None)
        user.save()
        forget_failures(user)
        summary = Message("Reset the administrator %(name)s from the command line", name=name)
        after = {"role": user.role, "is_active": True}
        audit.record(None, "user.reset", summary, about=user.audit_key, before=before, after=after)
        if before is None:
            self.tell(Message("There was no user %(name)s, so one has been added.", name=name))
        if tokens:
            self.tell(Message("These API tokens are revoked, and whatever uses them stops: %(names)s", names=tokens))
        self.stdout.write(
            say(Message("Sign in as %(name)s with the password %(password)s", name=name, password=password))
        )
