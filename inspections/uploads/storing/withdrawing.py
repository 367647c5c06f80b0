"""Withdrawing one inspection by hand, and restoring it."""

from inspections.models import Inspection, Withdrawal, changing_records
from inspections.records.describing import about
from inspections.uploads.storing.versions import settle
from qizhongjixie.accounts import audit
from qizhongjixie.accounts.models import User
from qizhongjixie.messages import Message, Refusal


def withdraw_inspection(inspection: Inspection, user: User | None) -> None:
    """Withdraws the inspection with all its versions. A file that only repeats it does not bring it back."""
    with changing_records(saying_what=True) as state:
        check_is_current(inspection)
        Withdrawal.objects.update_or_create(inspection=inspection, defaults={"sequence": state.version, "user": user})
        settle(state)
        summary = about(inspection, Message("Withdrew inspection %(report)s"), Message("Withdrew record %(report)s"))
        audit.record(user, "inspection.withdraw", summary)


def restore_inspection(inspection: Inspection, user: User | None) -> None:
    with changing_records(saying_what=True) as state:
        if not Withdrawal.objects.filter(inspection=inspection).delete()[0]:
            raise Refusal(Message("Record %(report)s has not been withdrawn by hand.", report=str(inspection)))
        settle(state)
        summary = about(inspection, Message("Restored inspection %(report)s"), Message("Restored record %(report)s"))
        audit.record(user, "inspection.restore", summary)


def check_is_current(inspection: Inspection) -> None:
    """Call it under the lock: on MySQL, two people could otherwise both pass this check."""
    if not Inspection.objects.current().filter(pk=inspection.pk).exists():
        raise Refusal(Message("This record has been corrected or withdrawn meanwhile. Open it again."))
