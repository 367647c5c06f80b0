"""Detects stale pages of the catalogue and review queue, so that a save cannot overwrite someone else's change."""

from functools import partial

from inspections.catalogue.editing import stored_fields
from inspections.catalogue.forms import ItemForm
from inspections.catalogue.models import Phrase, VerdictEdit
from inspections.catalogue.store import current_catalogue
from inspections.keys import key_of
from inspections.language.catalogue import Catalogue, verdict_wording
from inspections.models import RecordsState
from qizhongjixie.accounts.stale import Shared, Values, row_lock
from qizhongjixie.accounts.trail import Details, details_of, of_form

_lock = row_lock(RecordsState)


def item_values(catalogue: Catalogue, key: str) -> Values:
    fields = stored_fields(catalogue, key)
    return ItemForm.values_of(fields) if fields else {}


def shared_item(key: str) -> Shared:
    def details() -> Details:
        return details_of("catalogue") | of_form(ItemForm().fields)

    return Shared(f"item:{key}", lambda: item_values(current_catalogue(), key), _lock, details)


def verdict_values(edit: VerdictEdit | None) -> Values:
    """The site's stored meaning for a verdict's wording. Empty for a new wording."""
    return {"meaning": edit.verdict or edit.text} if edit else {}


def verdict_key(text: str) -> int:
    return key_of(*verdict_wording(text))


def shared_verdict(text: str) -> Shared:
    key = verdict_key(text)
    return Shared(
        f"verdict:{key}",
        lambda: verdict_values(VerdictEdit.objects.filter(key=key).first()),
        _lock,
        lambda: {"meaning": details_of("catalogue")["verdict"]},
    )


def shared_reading(phrase: Phrase) -> Shared:
    return Shared(
        phrase.audit_key, lambda: Phrase.objects.get(pk=phrase.pk).reading, _lock, partial(details_of, "finding")
    )
