from typing import Any

from django import forms
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from inspections.language.measurements.quantities import usual_direction
from inspections.measurements.limits import SiteLimits, series_limits, setting_of
from inspections.measurements.models import Direction, Subject
from inspections.measurements.terms import Setting
from inspections.models import RecordsState
from qizhongjixie.accounts.stale import Shared, StampedForm, Values, row_lock


class LimitForm(StampedForm, forms.Form):
    """It has only the fields that bear on the quantity."""

    nominal = forms.FloatField(
        label=_("Nominal value"), required=False, help_text=_("It counts where no sheet gives one for the part.")
    )
    limit = forms.FloatField(label=_("Limit"), required=False)
    is_share = forms.TypedChoiceField(label=_("The limit is"), coerce=lambda choice: choice == "share")
    direction = forms.TypedChoiceField(
        label=_("Which way is worse"),
        choices=[("", "—"), *Direction.choices],
        coerce=int,
        empty_value=None,
        required=False,
    )

    together = ("limit", "is_share")

    def __init__(self, data: Any, subject: Subject, crane_id: int | None = None) -> None:
        """For one crane's part, or else for the site."""
        super().__init__(data)
        self.subject, self.crane_id = subject, crane_id
        known, of_series = subject.known, crane_id is not None
        unit = f" ({subject.unit})" if subject.unit else ""
        self.fields["nominal"].label = gettext("Nominal value") + unit
        self.fields["is_share"].choices = [  # type: ignore[attr-defined]
            ("value", gettext("A value") + unit),
            ("share", gettext("A change from the nominal value") + " (%)"),
        ]
        self.fields["limit"].help_text = (
            _("It replaces the site's limit and the sheet's. Leave it blank to keep those.")
            if of_series
            else _("Leave it blank for the default.")
        )
        has_nominal = not known or known.is_share
        if not has_nominal:
            self.fields["limit"].label = gettext("Limit") + unit
        kept = {"nominal": has_nominal and of_series, "is_share": has_nominal, "direction": not known}
        self.fields = {name: field for name, field in self.fields.items() if kept.get(name, True)}
        about = f"limit:{crane_id}:{subject.subject}" if of_series else f"limit:{subject.quantity_key}"
        self.edits(Shared(about, self._stored, row_lock(RecordsState)))

    def _stored(self) -> Values:
        subject, known = self.subject, self.subject.known
        if self.crane_id is None:
            stored = SiteLimits().edited.get(subject.quantity_key, Setting())
            direction = stored.direction or usual_direction(subject.name)
            is_share = stored.is_share if stored.limit is not None else bool(known and known.is_share)
        else:
            stored = setting_of(series_limits(self.crane_id).get((self.crane_id, subject.subject)))
            direction, is_share = stored.direction, stored.is_share
        values = stored._asdict() | {"direction": direction or None, "is_share": "share" if is_share else "value"}
        return {name: values[name] for name in self.fields}

    @property
    def setting(self) -> Setting:
        return Setting(
            **{
                name: value
                for name, value in self.cleaned_data.items()
                if name in Setting._fields and value is not None
            }
        )
