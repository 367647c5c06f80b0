"""Lets an administrator turn a grouping off, or on again."""

from inspections.groups.models import MOST_GROUPINGS, Grouping
from inspections.models import changing_records
from qizhongjixie.accounts import audit
from qizhongjixie.accounts.models import User
from qizhongjixie.messages import Message, Refusal


def set_in_use(grouping: Grouping, user: User | None, *, in_use: bool) -> None:
    """A grouping that is turned off keeps its stored values, but nothing shows them or counts by them."""
    with changing_records():
        stored = Grouping.objects.get(pk=grouping.pk)
        if stored.is_used == in_use:
            return
        if in_use and not stored.is_inspector and Grouping.objects.kept().count() >= MOST_GROUPINGS:
            text = Message("A site keeps at most %(most)s groupings. Stop using another first.", most=MOST_GROUPINGS)
            raise Refusal(text)
        stored.is_used = in_use
        stored.save(update_fields=["is_used"])
        name = Message("Inspector") if stored.is_inspector else stored.name
        if in_use:
            audit.record(user, "grouping.use", Message("Took the grouping %(name)s into use again", name=name))
        else:
            audit.record(user, "grouping.stop", Message("Stopped using the grouping %(name)s", name=name))
