from typing import Any

import django_filters
from django import forms
from django.contrib.auth import password_validation
from django.contrib.auth.forms import PasswordChangeForm
from django.db.models import QuerySet
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from qizhongjixie.accounts.editing import FIELDS, PASSWORD_SET, shared_user
from qizhongjixie.accounts.models import Token, User
from qizhongjixie.accounts.roles import Role
from qizhongjixie.accounts.stale import StampedForm
from qizhongjixie.accounts.trail import Topic, subjects


class UserForm(StampedForm, forms.ModelForm):
    new_password = forms.CharField(
        label=_("New password"), strip=False, widget=forms.PasswordInput(attrs={"autocomplete": "new-password"})
    )

    class Meta:
        model = User
        fields = FIELDS
        help_texts = {
            "role": _(
                "Everyone reads. Inspectors upload, and correct their own uploads. Safety managers analyse and "
                "annotate. Administrators do all of that, and set thresholds, the catalogue and users."
            ),
            "is_active": _("Clearing this signs the user out everywhere and revokes their API tokens, for good."),
        }

    def __init__(self, *args: Any, editor: User, **options: Any) -> None:
        super().__init__(*args, **options)
        self.editor = editor
        if self.instance.pk:
            self.fields["new_password"].required = False
            self.fields["new_password"].help_text = gettext(
                "Leave it empty to keep the present one. A new one ends all the user's sessions and API tokens."
            )
            self.edits(shared_user(self.instance, editor))
        else:
            self.fields["is_active"].help_text = ""
            self.fields["new_password"].help_text = password_validation.password_validators_help_text_html()

    def _holds(self, name: str, value: Any) -> bool:
        """A save without a password keeps whichever is stored."""
        return not self["new_password"].data if name == PASSWORD_SET else super()._holds(name, value)

    def ask_for_the_password_again(self) -> None:
        """Pages never send a password back, so ask again: a second save would silently keep the old one."""
        if self["new_password"].data and not self.has_error("new_password"):
            self.add_error("new_password", gettext("Type the new password again."))

    def clean_username(self) -> str:
        return User.normalize_username(self.cleaned_data["username"])

    def clean_new_password(self) -> str:
        if password := self.cleaned_data["new_password"]:
            password_validation.validate_password(password, User(username=self.cleaned_data.get("username", "")))
        return password

    def clean(self) -> dict[str, Any]:
        data = super().clean() or {}
        # Nobody can remove their own rights, so the site always has an administrator.
        if self.instance == self.editor and not (data.get("role") == Role.ADMIN and data.get("is_active")):
            raise forms.ValidationError(gettext("Only another administrator can take away your own rights."))
        return data


class OwnPasswordForm(PasswordChangeForm):
    revoke_tokens = forms.BooleanField(label=_("Revoke my API tokens too"), required=False)

    def __init__(self, user: User, data: Any) -> None:
        super().__init__(user, data)
        if names := list(user.tokens.values_list("name", flat=True)):
            text = gettext(
                "Tick this if someone else may know your password. Whatever uses these tokens, such as a hoist's feed, "
                "then stops: %(names)s."
            )
            self.fields["revoke_tokens"].help_text = text % {"names": ", ".join(names)}
        else:
            del self.fields["revoke_tokens"]


class TokenForm(forms.ModelForm):
    class Meta:
        model = Token
        fields = ("name",)


class AuditFilter(django_filters.FilterSet):
    user = django_filters.ModelChoiceFilter(
        label=_("Who"), queryset=User.objects.order_by("username"), empty_label=_("Any")
    )
    topic = django_filters.ChoiceFilter(label=_("What"), choices=Topic.choices, method="about", empty_label=_("Any"))

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.form.fields["user"].label_from_instance = lambda user: user.both_names

    def about(self, events: QuerySet, name: str, topic: str) -> QuerySet:
        names = [name for name, subject in subjects().items() if subject.topic == topic]
        return events.filter(action__regex=f"^({'|'.join(names)})[.]")
