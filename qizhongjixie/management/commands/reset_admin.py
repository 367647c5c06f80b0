import secrets
from argparse import ArgumentParser
from typing import Any

from axes.utils import reset as forget_failed_sign_ins
from django.core.exceptions import ValidationError
from django.db import transaction

from qizhongjixie.accounts import audit
from qizhongjixie.accounts.models import User
from qizhongjixie.accounts.roles import Role
from qizhongjixie.management.base import SiteCommand
from qizhongjixie.messages import Message, Refusal
from qizhongjixie.translations import say


class Command(SiteCommand):
    help = "Get back in: make an account an active administrator, unlock it, and print a new password."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name", nargs="?", default="admin", help="created if need be (default: admin)")

    @transaction.atomic
    def handle(self, *args: Any, name: str, **options: Any) -> None:
        name, password = User.normalize_username(name), secrets.token_hex(8)
        user = User.objects.filter(username=name).first() or User(username=name)
        before = {"role": user.role, "is_active": user.is_active} if user.pk else None
        user.role, user.is_active = Role.ADMIN, True
        user.set_password(password)
        try:
            user.full_clean()
        except ValidationError as error:
            raise Refusal(Message("%(name)s cannot be used: %(cause)s", name=name, cause=error.messages)) from None
        user.save()
        forget_failed_sign_ins(username=name)
        summary = Message("Reset the administrator %(name)s from the command line", name=name)
        audit.record(None, "user.reset", summary, before=before, after={"role": user.role, "is_active": True})
        if before is None:
            self.tell(Message("There was no user %(name)s, so one has been added.", name=name))
        self.stdout.write(
            say(Message("Sign in as %(name)s with the password %(password)s", name=name, password=password))
        )
