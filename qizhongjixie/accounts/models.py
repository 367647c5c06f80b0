import hashlib
import secrets
from typing import Any, ClassVar

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.contrib.auth.validators import UnicodeUsernameValidator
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

    objects: ClassVar[UserManager] = UserManager()
    USERNAME_FIELD = "username"

    class Meta:
        db_table = "qizhongjixie_admin"

    def __str__(self) -> str:
        return self.full_name or self.username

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
    digest = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.name

    @staticmethod
    def digest_of(secret: str) -> str:
        return hashlib.sha256(secret.encode()).hexdigest()

    @classmethod
    def issue(cls, user: User, name: str) -> str:
        """Store a new token and return its secret, which cannot be shown again."""
        secret = f"qzjx_{secrets.token_hex(24)}"
        cls.objects.create(user=user, name=name, digest=cls.digest_of(secret))
        return secret


class AuditEvent(models.Model):
    """Who did what. A command has no user."""

    at = models.DateTimeField(default=timezone.now)
    user = models.ForeignKey(User, null=True, on_delete=models.PROTECT, related_name="+")
    action = models.CharField(max_length=64, db_index=True)
    summary = models.JSONField()
    before = models.JSONField(null=True, encoder=DjangoJSONEncoder)
    after = models.JSONField(null=True, encoder=DjangoJSONEncoder)

    def __str__(self) -> str:
        return f"{self.action} at {self.at}"

    @property
    def subject(self) -> str:
        return self.action.partition(".")[0]
