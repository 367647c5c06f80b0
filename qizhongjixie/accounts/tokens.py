from django.db import transaction

from qizhongjixie.accounts import audit
from qizhongjixie.accounts.models import Token, User
from qizhongjixie.messages import Message


@transaction.atomic
def issue_token(user: User, name: str, *, by: User | None) -> str:
    """The secret of a new token for `user`."""
    audit.record(by, "token.create", Message("Made the API token %(name)s", name=name), after={"user": user.username})
    return Token.issue(user, name)
