from django.db import transaction

from qizhongjixie.accounts import audit
from qizhongjixie.accounts.models import Token, User
from qizhongjixie.messages import Message


@transaction.atomic
def add_token(user: User, name: str, *, by: User | None) -> Token:
    """Adds a token, which cannot be used until `draw_secret` is called."""
    user.lock()
    summary = Message("Made the API token %(name)s", name=name)
    audit.record(by, "token.create", summary, about=user.audit_key, after={"user": user.username})
    return Token.objects.create(user=user, name=name)


def issue_token(user: User, name: str, *, by: User | None) -> str:
    """The secret of a new token for `user`."""
    return add_token(user, name, by=by).draw_secret()


@transaction.atomic
def revoke(token: Token, *, by: User | None) -> None:
    if Token.objects.filter(pk=token.pk).delete()[0]:
        summary = Message("Revoked the API token %(name)s of %(user)s", name=token.name, user=token.user.username)
        audit.record(by, "token.revoke", summary, about=token.user.audit_key)


def revoke_all(user: User, *, by: User | None) -> None:
    for token in user.tokens.all():
        revoke(token, by=by)
