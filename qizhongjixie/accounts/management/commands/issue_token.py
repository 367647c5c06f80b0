from argparse import ArgumentParser
from typing import Any

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from qizhongjixie.accounts.models import Token, User
from qizhongjixie.accounts.tokens import issue_token
from qizhongjixie.management.base import SiteCommand
from qizhongjixie.messages import Message, Refusal


class Command(SiteCommand):
    help = gettext_lazy("Print a new API token for a user. It is revoked on that user's page.")

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("username", help=_("the user whom the token is for"))
        parser.add_argument("--name", default="command line", help=_("what the token is for"))

    def handle(self, *args: Any, username: str, name: str, **options: Any) -> None:
        user = User.objects.filter(username=User.normalize_username(username), is_active=True).first()
        if user is None:
            raise Refusal(Message("There is no user %(name)s who may sign in.", name=username))
        self.stdout.write(issue_token(user, name[: Token._meta.get_field("name").max_length], by=None))
