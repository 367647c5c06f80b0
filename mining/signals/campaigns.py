"""Starting, changing and ending campaigns. Each action is audited, and does nothing if repeated."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date

from django.utils import timezone

from inspections.groups.joins import present_name
from inspections.models import Inspection
from mining.fleet.models import FleetState, changing_fleet
from mining.fleet.rates.scope import FIRST_YEAR, LAST_12_MONTHS, period_days
from mining.signals.models import Campaign, Signal, Subject
from qizhongjixie.accounts import audit
from qizhongjixie.accounts.models import User
from qizhongjixie.accounts.stale import Shared, row_lock
from qizhongjixie.database.bulk import next_id
from qizhongjixie.messages import Message, Refusal

# How its cranes can be sorted. The first puts the longest uninspected first.
ORDERS = ("last_date", "code", "owner", "due_on")


def start_campaign(signal: Signal, user: User | None, counts_from: date | None = None) -> tuple[Campaign, bool]:
    """The signal's campaign that is under way, and whether it is new."""
    _check_day(counts_from)
    with changing_fleet():
        if running := _running(signal):
            return running, False
        campaign = Campaign.objects.create(
            **{field.name: getattr(signal, field.name) for field in Subject._meta.fields},
            signal_id=signal.pk,
            counts_from=counts_from or first_day_that_counts(signal),
            started_on=timezone.localdate(),
            last_record=next_id(Inspection) - 1,
            user=user,
        )
        summary = Message("Started the campaign “%(subject)s”", subject=_audited(campaign))
        audit.record(user, "campaign.start", summary, after={"counts_from": campaign.counts_from})
        return campaign, True


def first_day_that_counts(subject: Subject) -> date | None:
    if subject.names_an_inspector:
        return subject.first_day
    # If too little was found, the inspections so far are in doubt, so only new ones count.
    if not subject.is_adverse:
        return timezone.localdate()
    # A lasting excess has no start date. Count the last 12 months, as those cranes' defects are already listed.
    return subject.first_day or period_days(LAST_12_MONTHS)[0]


def shared_dates(campaign: Campaign) -> Shared:
    stored = Campaign.objects.filter(pk=campaign.pk).values("counts_from", "started_on")
    return Shared(f"campaign:{campaign.pk}", lambda: dict(stored.first() or {}), row_lock(FleetState))


def set_first_day(campaign: Campaign, day: date | None, user: User | None) -> None:
    _check_day(day)
    if not day and not campaign.names_an_inspector:
        raise Refusal(Message("Give the day from which an inspection counts."))
    with _changing(campaign):
        if campaign.ended_on:
            raise Refusal(Message("This campaign has ended."))
        summary = Message("Changed the date of the campaign “%(subject)s”", subject=_audited(campaign))
        _set(campaign, "counts_from", day, user, "campaign.date", summary)


def set_start(campaign: Campaign, day: date, user: User | None) -> None:
    """Backdates a campaign that began before it was entered. The day divides "before" from "after"."""
    _check_day(day)
    with _changing(campaign):
        if campaign.ended_on:
            raise Refusal(Message("This campaign has ended."))
        if day != campaign.started_on and campaign.first_day and day <= campaign.first_day:
            raise Refusal(Message("A campaign starts after its signal began, on %(date)s.", date=campaign.first_day))
        summary = Message("Changed the date of the campaign “%(subject)s”", subject=_audited(campaign))
        _set(campaign, "started_on", day, user, "campaign.date", summary)


def end_campaign(campaign: Campaign, user: User | None) -> None:
    with _changing(campaign):
        summary = Message("Ended the campaign “%(subject)s”", subject=_audited(campaign))
        _set(campaign, "ended_on", campaign.ended_on or timezone.localdate(), user, "campaign.end", summary)


def resume_campaign(campaign: Campaign, user: User | None) -> None:
    with _changing(campaign):
        if _running(campaign) not in (None, campaign):
            raise Refusal(Message("Another campaign on this signal is under way."))
        summary = Message("Resumed the campaign “%(subject)s”", subject=_audited(campaign))
        _set(campaign, "ended_on", None, user, "campaign.resume", summary)


def delete_campaign(campaign: Campaign, user: User | None) -> None:
    with _changing(campaign):
        before = {name: getattr(campaign, name) for name in ("started_on", "counts_from", "ended_on")}
        summary = Message("Deleted the campaign “%(subject)s”", subject=_audited(campaign))
        audit.record(user, "campaign.delete", summary, before=before)
        campaign.delete()


def _audited(campaign: Campaign) -> list[str]:
    """The keys of its item and its group, which audited.py words in each reader's language."""
    return [campaign.item.plain_key if campaign.item else "", campaign.group_code]


@contextmanager
def _changing(campaign: Campaign) -> Iterator[None]:
    with changing_fleet():
        try:
            campaign.refresh_from_db()
        except Campaign.DoesNotExist:
            raise Refusal(Message("This campaign has been deleted.")) from None
        yield


def _set(campaign: Campaign, field: str, day: date | None, user: User | None, action: str, summary: Message) -> None:
    if (before := getattr(campaign, field)) != day:
        audit.record(user, action, summary, about=f"campaign:{campaign.pk}", before={field: before}, after={field: day})
        setattr(campaign, field, day)
        campaign.save(update_fields=[field])


def _running(subject: Signal | Campaign) -> Campaign | None:
    return next((each for each in Campaign.objects.filter(ended_on=None) if is_of(each, subject)), None)


def is_of(campaign: Campaign, subject: Signal | Campaign) -> bool:
    """Of this signal, or of this campaign's. A signal's id changes when its group's name is joined to another."""
    if campaign.signal_id == (subject.signal_id if isinstance(subject, Campaign) else subject.pk):
        return True
    if (campaign.item_key, campaign.direction) != (subject.item_key, subject.direction):
        return False
    ours, theirs = (
        {name: present_name(name, value) for name, value in each.group_pairs} for each in (campaign, subject)
    )
    return ours == theirs


def _check_day(day: date | None) -> None:
    if day and day > timezone.localdate():
        raise Refusal(Message("%(date)s has not come yet.", date=day))
    if day and day.year < FIRST_YEAR:
        raise Refusal(Message("Give the year in full, as in 2026."))
