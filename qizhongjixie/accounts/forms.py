from typing import Any

import django_filters
from django import forms
from django.contrib.auth import password_validation
from django.db.models import QuerySet
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from qizhongjixie.accounts.models import Token, User
from qizhongjixie.accounts.roles import Role
from qizhongjixie.accounts.trail import Topic, subjects


class UserForm(forms.ModelForm):
    new_password = forms.CharField(
        label=_("New password"), strip=False, widget=forms.PasswordInput(attrs={"autocomplete": "new-password"})
    )

    class Meta:
        model = User
        fields = ("username", "full_name", "role", "is_active")
        help_texts = {
            "role": _(
                "Everyone reads. Inspectors upload, and correct their own uploads. Safety managers analyse and "
                "annotate. Administrators do all of that, and set thresholds, the catalogue and users."
            )
        }

    def __init__(self, *args: Any, editor: User, **options: Any) -> None:
        super().__init__(*args, **options)
        self.editor = editor
        if self.instance.pk:
            self.fields["new_password"].required = False
            self.fields["new_password"].help_text = gettext("Leave it empty to keep the present one.")
        else:
            self.fields["new_password"].help_text = password_validation.password_validators_help_text_html()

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


class TokenForm(forms.ModelForm):
    class Meta:
        model = Token
        fields = ("name",)


class AuditFilter(django_filters.FilterSet):
    user = django_filters.ModelChoiceFilter(
        label=_("Who"), queryset=User.objects.order_by("username"), empty_label=_("Any")
    )
    topic = django_filters.ChoiceFilter(label=_("What"), choices=Topic.choices, method="about", empty_label=_("Any"))

    def about(self, events: QuerySet, name: str, topic: str) -> QuerySet:
        names = [name for name, subject in subjects().items() if subject.topic == topic]
        return events.filter(action__regex=f"^({'|'.join(names)})[.]")
