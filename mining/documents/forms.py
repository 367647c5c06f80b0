from django import forms
from django.conf import settings
from django.utils.translation import get_language
from django.utils.translation import gettext_lazy as _

from mining.documents.formats import CONTENT_TYPES
from mining.fleet.rates.scope import Scope, ScopeForm


class ReportForm(ScopeForm):
    language = forms.ChoiceField(label=_("Language"), choices=settings.LANGUAGES, required=False)
    # Not "format", which the API keeps for choosing how it answers.
    file = forms.ChoiceField(choices=[(name, name) for name in CONTENT_TYPES], required=False)

    @property
    def choice(self) -> tuple[Scope, str, str]:
        """The scope, format and language of a valid form, as `make_report` takes them."""
        language = self.cleaned_data["language"] or get_language() or settings.LANGUAGE_CODE
        return self.scope, self.cleaned_data["file"] or "pdf", language
