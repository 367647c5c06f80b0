"""People's edits of limits and nominal values. Each changes which values are defects, so it changes the records."""

import math
from typing import Any

from inspections.keys import key_of
from inspections.measurements.limits import series_limits, setting_of
from inspections.measurements.models import SeriesLimit, SiteLimit, Subject
from inspections.measurements.terms import KEY_RANGE, Setting
from inspections.models import Equipment, changing_records
from qizhongjixie.accounts import audit
from qizhongjixie.accounts.models import User
from qizhongjixie.messages import Message, Refusal


def stamp(setting: Setting) -> int:
    """A stamp of a setting. An API client sends it back, so that a stale edit can be refused."""
    return key_of(repr(tuple(setting))) % KEY_RANGE


def set_site_limit(subject: Subject, setting: Setting, user: User | None, seen: int | None = None) -> None:
    """Sets the site's limit for a quantity. An empty limit restores the shipped one."""
    setting = _checked(subject, setting if setting.limit is not None else Setting())._replace(nominal=None)
    with changing_records():
        rows = SiteLimit.objects.filter(key=subject.quantity_key)
        before = _unchanged(setting_of(rows.first()), seen)
        rows.delete()
        if setting.limit is not None:
            limit, is_share, direction, _ = setting
            SiteLimit.objects.create(key=subject.quantity_key, limit=limit, is_share=is_share, direction=direction)
        summary = Message("Set the site's limit of %(name)s", name=subject.quantity_name)
        _note(user, "limit.site", f"limit:{subject.quantity_key}", summary, before, setting)


def set_series_limit(
    crane_id: int, subject: Subject, setting: Setting, user: User | None, seen: int | None = None
) -> None:
    """Sets one series' limit or nominal value. Blank fields fall back to the sheets and the site's limits."""
    setting = _checked(subject, setting)
    with changing_records(saying_what=True) as state:
        code = Equipment.objects.get(pk=crane_id)
        crane = code.merged_into or code
        state.touched.codes.add(crane.pk)
        before = _unchanged(setting_of(series_limits(crane.pk).get((crane.pk, subject.subject))), seen)
        SeriesLimit.objects.filter(crane__in=[crane, *crane.aliases.all()], subject=subject.subject).delete()
        if setting != Setting():
            SeriesLimit.objects.create(crane=crane, subject=subject.subject, **setting._asdict())
        summary = Message("Set the limit of %(name)s on %(code)s", name=subject.title, code=crane.code)
        _note(user, "limit.series", f"limit:{crane.pk}:{subject.subject}", summary, before, setting)


def _checked(subject: Subject, setting: Setting) -> Setting:
    limit, is_share, direction, nominal = setting
    known = subject.known
    if not all(math.isfinite(each) for each in (limit, nominal) if each is not None):
        raise Refusal(Message("A limit and a nominal value must be numbers."))
    is_share = is_share and limit is not None
    if known and not known.is_share and (is_share or nominal is not None):
        raise Refusal(Message("This quantity has no nominal value. Give its limit as a value."))
    if limit is not None and is_share and not 0 < limit < 100:
        raise Refusal(Message("A change from the nominal value must lie between 0 and 100%%."))
    if known and nominal is not None and nominal <= 0:
        raise Refusal(Message("A nominal value must be above 0."))
    if known and (limit or 0) < 0:
        raise Refusal(Message("This quantity is never below 0."))
    if not known and limit is not None and not direction:
        raise Refusal(Message("Say whether a greater or a smaller value is worse."))
    way = known.direction if known else direction
    if limit is not None and nominal is not None and not is_share and way * (limit - nominal) <= 0:
        raise Refusal(Message("With this limit, a new part would fail. Check the limit and the nominal value."))
    return Setting(limit, is_share, 0 if known else direction, nominal)


def _unchanged(stored: Setting, seen: int | None) -> Setting:
    """Refuses a stale edit. `seen` is None for a page, which checks its own stamp."""
    if seen not in (None, stamp(stored)):
        raise Refusal(Message("Someone else has changed this limit meanwhile. Look at it again before you save."))
    return stored


def _note(user: User | None, action: str, about: str, summary: Message, before: Setting, after: Setting) -> None:
    def details(setting: Setting) -> dict[str, Any]:
        value, share = (None, setting.limit) if setting.is_share else (setting.limit, None)
        return {
            "limit_value": value,
            "limit_share": share,
            "worse": setting.direction or None,
            "nominal": setting.nominal,
        }

    if before != after:
        audit.record(user, action, summary, about=about, before=details(before), after=details(after))
