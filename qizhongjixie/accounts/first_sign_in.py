"""Creates the first accounts with random passwords, so that there is no default password."""

import secrets

from django.conf import settings

from qizhongjixie.accounts.models import User
from qizhongjixie.accounts.roles import Role


def issue_first_passwords() -> dict[str, str]:
    """Create the first accounts, and give a new random password to each whose owner has not chosen one."""
    if settings.DEMO:
        for role in Role:
            User.objects.get_or_create(username=role.value, defaults={"role": role, "has_issued_password": True})
    elif not User.objects.exists():
        User.objects.create(username="admin", role=Role.ADMIN, has_issued_password=True)

    waiting = User.objects.filter(has_issued_password=True, is_active=True).order_by("username")
    passwords = {user.username: secrets.token_hex(8) for user in waiting}
    for user in waiting:
        user.set_password(passwords[user.username])
        user.has_issued_password = True
        user.save(update_fields=["password", "has_issued_password"])
    return passwords
