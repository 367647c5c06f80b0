import re
from collections.abc import Iterable
from datetime import date

from django import forms
from django.conf import settings
from django.utils.translation import gettext_lazy as _

from mining.fleet.defects.states import Key
from mining.fleet.lists.queries import DEFECT_LISTINGS
from mining.fleet.rates.scope import FIRST_YEAR, ScopeForm
from mining.fleet.refresh.freshness import current_fleet
from mining.letters.models import Batch
from mining.letters.models.letters import SHOWN
from qizhongjixie.pages.forms import DateInput

FORMATS = (("pdf", "PDF"), ("docx", _("Word (docx), to edit")))
# What a new batch takes over from the last.
REMEMBERED = ("issuer", "contact", "prefix", "format")
_KEY = re.compile(r"\b(\d{1,18})-(\d{1,18})\b", re.ASCII)


class ChoiceForm(ScopeForm):
    show = forms.ChoiceField(
        label=_("Show"), choices=[(key, DEFECT_LISTINGS[key].title) for key in SHOWN], required=False
    )

    def clean_group(self) -> dict[str, str]:
        current_fleet()  # groups are known from the fleet's figures
        return super().clean_group()

    def clean_show(self) -> str:
        return self.cleaned_data["show"] or SHOWN[0]


class BatchForm(forms.ModelForm):
    token = forms.UUIDField(widget=forms.HiddenInput)
    stamp = forms.CharField(widget=forms.HiddenInput, required=False)
    language = forms.ChoiceField(label=_("Language"), choices=settings.LANGUAGES)
    format = forms.ChoiceField(label=_("Format"), choices=FORMATS)

    class Meta:
        model = Batch
        fields = ("issuer", "contact", "issued_on", "reply_by", "prefix")
        widgets = {"issued_on": DateInput, "reply_by": DateInput}
        help_texts = {
            "issuer": _("Your organisation, as it is to stand under each letter."),
            "contact": _("Optional: a name, a telephone number or an address."),
            "reply_by": _("Optional. It is asked of every owner, and changes no report's deadline."),
            "prefix": _("Optional. The year, the batch and a running number follow it."),
        }

    def clean(self) -> None:
        issued_on, reply_by = (self.cleaned_data.get(name) for name in ("issued_on", "reply_by"))
        if issued_on and issued_on < date(FIRST_YEAR, 1, 1):
            self.add_error("issued_on", _("Give the year in full, as in 2026."))
        if issued_on and reply_by and reply_by < issued_on:
            self.add_error("reply_by", _("A reply cannot be asked for before the date of the letters."))


def keys_in(values: Iterable[str]) -> list[Key]:
    """The keys of the ticked boxes. One value may hold many, as Django limits the number of form fields."""
    return list(dict.fromkeys((int(first), int(second)) for value in values for first, second in _KEY.findall(value)))


def as_ticks(keys: Iterable[Key]) -> str:
    return " ".join(f"{inspection}-{phrase}" for inspection, phrase in keys)
