import hashlib
import secrets
from typing import Any, ClassVar

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.contrib.auth.validators import UnicodeUsernameValidator
from django.core.exceptions import PermissionDenied
from django.core.serializers.json import DjangoJSONEncoder
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from qizhongjixie.accounts.roles import ABILITIES, Ability, Role


class UserManager(BaseUserManager["User"]):
    def get_by_natural_key(self, username: str | None) -> "User":
        return self.get(username=User.normalize_username(username or ""))

    def create_user(self, username: str, password: str | None = None, **fields: Any) -> "User":
        user = self.model(username=User.normalize_username(username), **fields)
        user.set_password(password)
        user.save()
        return user

    def create_superuser(self, username: str, password: str | None = None) -> "User":
        return self.create_user(username, password, role=Role.ADMIN)


class User(AbstractBaseUser):
    username = models.CharField(_("user name"), max_length=150, unique=True, validators=[UnicodeUsernameValidator()])
    full_name = models.CharField(_("full name"), max_length=150, blank=True)
    role = models.CharField(_("role"), max_length=16, choices=Role.choices, default=Role.INSPECTOR)
    is_active = models.BooleanField(_("may sign in"), default=True)
    # True while the password is one that `serve` printed, rather than one that a person chose.
    has_issued_password = models.BooleanField(default=False)
    # Raising it ends every session so far.
    session_round = models.PositiveIntegerField(default=0, db_default=0)

    objects: ClassVar[UserManager] = UserManager()
    USERNAME_FIELD = "username"

    class Meta:
        db_table = "qizhongjixie_admin"

    def __str__(self) -> str:
        return self.full_name or self.username

    @property
    def both_names(self) -> str:
        """Two people may share a full name, but never a user name."""
        return f"{self.full_name} ({self.username})" if self.full_name else self.username

    @property
    def audit_key(self) -> str:
        return f"user:{self.pk}"

    def get_session_auth_hash(self) -> str:
        # Round 0 leaves the hash as it was in older releases, so that an upgrade signs nobody out.
        return f"{super().get_session_auth_hash()}{self.session_round or ''}"

    def lock(self) -> None:
        """Locks the user's row. Refuses if their access has been ended since this request loaded them."""
        if not User.objects.select_for_update().filter(pk=self.pk, session_round=self.session_round).exists():
            raise PermissionDenied

    def set_password(self, raw_password: str | None) -> None:
        super().set_password(raw_password)
        self.has_issued_password = False

    @classmethod
    def normalize_username(cls, username: Any) -> Any:
        # MySQL's unique keys fold case and SQLite's do not, so fold it here for both.
        return super().normalize_username(username).lower() if isinstance(username, str) else username

    @property
    def abilities(self) -> frozenset[Ability]:
        return ABILITIES[self.role]

    def can(self, ability: Ability) -> bool:
        return ability in self.abilities

    def can_change(self, owner_id: int | None) -> bool:
        """Whether this user may correct what `owner_id` uploaded or started."""
        return owner_id == self.pk or self.can(Ability.CONFIGURE)


class Token(models.Model):
    """Lets a program use the API as its user. Only a digest of the secret is kept; deleting the row revokes it."""

    user = models.ForeignKey(User, on_delete=models.CASCADE, related_name="tokens")
    name = models.CharField(_("what it is for"), max_length=100)
    # None until the page that shows the secret has drawn it.
    digest = models.CharField(max_length=64, unique=True, null=True)  # noqa: DJ001 - blanks would collide
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.name

    @staticmethod
    def digest_of(secret: str) -> str:
        return hashlib.sha256(secret.encode()).hexdigest()

    @classmethod
    def issue(cls, user: User, name: str) -> str:
        """Store a new token and return its secret, which cannot be shown again."""
        return cls.objects.create(user=user, name=name).draw_secret()

    def draw_secret(self) -> str:
        """Returns the secret on the first call, and "" on later calls."""
        secret = f"qzjx_{secrets.token_hex(24)}"
        return secret if Token.objects.filter(pk=self.pk, digest=None).update(digest=self.digest_of(secret)) else ""


class Submission(models.Model):
    """A form that has had its effect, and the page that it led to. See once.py."""

    digest = models.CharField(max_length=64, unique=True)
    location = models.TextField()
    at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.location


class AuditEvent(models.Model):
    """Who did what. A command has no user."""

    at = models.DateTimeField(default=timezone.now)
    user = models.ForeignKey(User, null=True, on_delete=models.PROTECT, related_name="+")
    # As it was then: a user can be renamed, and the name given to another.
    username = models.CharField(max_length=150, default="", db_default="")
    action = models.CharField(max_length=64, db_index=True)
    # A key of the thing that was changed, such as "user:3", if a page needs to find its events.
    about = models.CharField(max_length=100, default="", db_default="", db_index=True)
    summary = models.JSONField()
    before = models.JSONField(null=True, encoder=DjangoJSONEncoder)
    after = models.JSONField(null=True, encoder=DjangoJSONEncoder)

    def __str__(self) -> str:
        return f"{self.action} at {self.at}"

    @property
    def subject(self) -> str:
        return self.action.partition(".")[0]
