from typing import Any

from django import forms
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from mining.fleet.rates.scope import ScopeForm
from mining.signals.wording import item_name
from qizhongjixie.accounts.stale import StampedForm
from qizhongjixie.pages.forms import DateInput

MOST_ITEMS = 200


class FirstDayForm(StampedForm, forms.Form):
    counts_from = forms.DateField(label=_("Inspections count from"), required=False, widget=DateInput)
    started_on = forms.DateField(label=_("Started on"), required=False, widget=DateInput)


class FunnelForm(ScopeForm):
    item = forms.CharField(label=_("Item"), required=False, max_length=400, widget=forms.Select)

    field_order = ["item"]

    def __init__(self, data: Any = None, **options: Any) -> None:
        super().__init__(data, **options)
        self.fields["item"].widget.choices = self._items

    def clean_item(self) -> str | None:
        """The item's key. The field accepts the key, or the item's name in the API."""
        from mining.fleet.rates.table import current_table

        table, asked = current_table(), self.cleaned_data["item"]
        if not asked or table.item(asked):
            return asked or None
        if key := next((item.key for item in table.items if item.plain_key == asked), None):
            return key
        raise forms.ValidationError(gettext("No record names this item."))

    def _items(self) -> list[tuple[str, str]]:
        """The commonest first."""
        from mining.fleet.rates.table import current_table

        table = current_table()
        items = [table.items[at] for at in table.defects["item"].value_counts().index[:MOST_ITEMS]]
        if (chosen := table.item(self["item"].value() or "")) and chosen not in items:
            items.insert(0, chosen)
        return [("", item_name(None)), *((item.key, item.name) for item in items)]
