"""What a person can decide about a defect or a crane. Each is audited, can be undone, and shows at once."""

from collections.abc import Iterable
from contextlib import suppress
from datetime import date

from django.db.models import Q

from inspections.catalogue.models import Phrase
from inspections.catalogue.store import current_catalogue
from inspections.items import item_of
from inspections.language.record_kinds import RecordKind
from inspections.models import Equipment, Inspection, RecordsState, changing_records
from mining.fleet.cranes.intervals import Intervals, type_key
from mining.fleet.defects.closing import Confirmation, not_yet, objection, show_reopened, store_closures
from mining.fleet.defects.states import look_up
from mining.fleet.models import (
    Closure,
    CraneInterval,
    Distinction,
    FleetState,
    LookAlike,
    Merge,
    TypeInterval,
    changing_fleet,
)
from mining.reliability.models import CraneReliability
from qizhongjixie.accounts import audit
from qizhongjixie.accounts.models import User
from qizhongjixie.messages import Message, Refusal


def close_defect(
    inspection: Inspection,
    phrase: Phrase,
    user: User | None,
    *,
    closed_on: date,
    person: str,
    note: str = "",
    only_open: bool = False,
) -> Closure:
    """Close one finding of this inspection. Its other findings of the same item stay open. See `objection`."""
    word = Confirmation(closed_on, person, note)
    with changing_fleet() as fleet:
        [defect] = look_up([(inspection.pk, phrase.pk)]).values()
        if reason := objection(defect, word, only_open=only_open):
            raise Refusal(reason)
        [closure] = store_closures(fleet, [(defect, word)], user)
        summary = Message("Closed the defect “%(defect)s” of %(where)s", **_about(inspection, closure.phrase))
        audit.record(user, "defect.close", summary, after=word._replace(person=closure.person)._asdict())
    return closure


def reopen_defect(inspection: Inspection, phrase: Phrase, user: User | None) -> None:
    from mining.fleet.cranes.history import sighting_of, sightings_like

    with changing_fleet() as fleet:
        # More than one closure can reach a finding: its own, and one of an earlier report or wording.
        while (sighting := sighting_of(phrase, sightings_like(inspection, phrase))) and (closure := sighting.closure):
            before = {"closed_on": closure.closed_on, "person": closure.person, "note": closure.note}
            closure.delete()
            summary = Message("Reopened the defect “%(defect)s” of %(where)s", **_about(inspection, phrase))
            audit.record(user, "defect.reopen", summary, before=before)
        show_reopened(fleet, [_crane_id(inspection.equipment_id) if inspection.equipment_id else None])


def retire_crane(crane: Equipment, retired_on: date, user: User | None) -> None:
    _refuse_future(retired_on)
    records = Inspection.objects.current().of_crane(crane.pk).exclude(record_kind=RecordKind.REGISTER)
    later = records.filter(date__gt=retired_on).order_by("date").last()
    if later and later.record_kind not in (RecordKind.STATUTORY, RecordKind.SELF_CHECK):
        raise Refusal(
            Message("A record shows the crane at work on %(date)s, so it cannot be retired earlier.", date=later.date)
        )
    if later:
        raise Refusal(Message("The crane was inspected on %(date)s, so it cannot be retired earlier.", date=later.date))
    _set_retirement(crane, retired_on, user, "crane.retire", Message("Retired the crane %(code)s", code=crane.code))


def reinstate_crane(crane: Equipment, user: User | None) -> None:
    summary = Message("Returned the crane %(code)s to service", code=crane.code)
    _set_retirement(crane, None, user, "crane.reinstate", summary)


def merge_cranes(alias: Equipment, into: Equipment, user: User | None) -> None:
    """Count the inspections of `alias` as those of `into`. The records keep their own codes."""
    with changing_records(saying_what=True) as state, changing_fleet() as fleet:
        _merge(state, alias, into, user)
        _count_reports_once(state)
        _show(fleet, [alias.pk, into.pk], keep_forecast=False)


def merge_pairs(pairs: Iterable[tuple[Equipment, Equipment]], user: User | None) -> int:
    """Merge the pairs that can be merged, and return how many. The figures are updated once, at the end."""
    merged = 0
    with changing_records(saying_what=True) as state, changing_fleet():
        for alias, into in pairs:
            with suppress(Refusal):
                _merge(state, alias, into, user)
                merged += 1
        if not merged:
            raise Refusal(Message("None of these pairs can be merged now."))
        _count_reports_once(state)
    return merged


def _merge(state: RecordsState, alias: Equipment, into: Equipment, user: User | None) -> None:
    _refuse_merged(alias, into)
    if alias == into:
        raise Refusal(Message("That is this crane's own code."))
    if alias.retired_on != into.retired_on:
        raise Refusal(Message("One of the two cranes is retired. Return it to service before merging them."))
    Equipment.objects.filter(pk__in=[alias.pk, *alias.aliases.values_list("pk", flat=True)]).update(merged_into=into)
    state.touched.codes |= {alias.pk, into.pk}
    Merge.objects.update_or_create(alias=alias, defaults={"into": into})
    Distinction.objects.filter(**Distinction.between(alias.pk, into.pk)).delete()
    LookAlike.objects.filter(Q(alias=alias) | Q(into=alias)).delete()
    summary = Message("Merged the crane %(alias)s into %(code)s", alias=alias.code, code=into.code)
    audit.record(user, "crane.merge", summary, before={"merged_into": None}, after={"merged_into": into.code})


def unmerge_crane(alias: Equipment, user: User | None) -> None:
    """Make `alias` a crane of its own again, with the codes that had been merged into it."""
    with changing_records(saying_what=True) as state, changing_fleet() as fleet:
        alias.refresh_from_db()
        if (crane := alias.merged_into) is None:
            raise Refusal(Message("%(code)s is not merged into another crane.", code=alias.code))
        Merge.objects.filter(alias=alias).delete()
        Equipment.objects.filter(pk=alias.pk).update(merged_into=None)
        Distinction.objects.get_or_create(**Distinction.between(alias.pk, crane.pk), defaults={"is_stated": False})
        state.touched.codes |= {alias.pk, crane.pk}
        followers = [alias.pk]
        while followers := list(Merge.objects.filter(into__in=followers).values_list("alias", flat=True)):
            Equipment.objects.filter(pk__in=followers).update(merged_into=alias)
        summary = Message("Separated the crane %(alias)s from %(code)s", alias=alias.code, code=crane.code)
        audit.record(user, "crane.unmerge", summary, before={"merged_into": crane.code}, after={"merged_into": None})
        _count_reports_once(state)
        _show(fleet, [alias.pk, crane.pk], keep_forecast=False)


def set_crane_interval(crane: Equipment, months: int | None, user: User | None) -> None:
    """Set a crane's own inspection interval. None goes back to its type's interval."""
    with changing_fleet() as fleet:
        _refuse_merged(crane)
        before = Intervals().by_crane.get(crane.pk)
        if before == months:
            return
        if months:
            CraneInterval.objects.update_or_create(crane=crane, defaults={"months": months})
        else:
            CraneInterval.objects.filter(crane__in=[crane, *crane.aliases.all()]).delete()
        summary = Message("Set the inspection interval of %(name)s", name=crane.code)
        about = f"interval:{crane.pk}"
        audit.record(user, "crane.interval", summary, about=about, before={"months": before}, after={"months": months})
        _show(fleet, [crane.pk])


def set_type_interval(equipment_type: str, months: int | None, user: User | None) -> None:
    """Set a crane type's inspection interval. None goes back to the built-in one."""
    key = type_key(equipment_type)
    with changing_fleet() as fleet:
        before = Intervals().by_type.get(key)
        if before == months:
            return
        TypeInterval.objects.filter(key=key).delete()
        if months:
            TypeInterval.objects.create(key=key, equipment_type=equipment_type, months=months)
        summary = Message("Set the inspection interval of %(name)s", name=equipment_type)
        about = f"type interval:{key}"
        audit.record(user, "crane.interval", summary, about=about, before={"months": before}, after={"months": months})
        fleet.version = 0  # a type can be most of the fleet, so all is derived again


def _set_retirement(crane: Equipment, day: date | None, user: User | None, action: str, summary: Message) -> None:
    # No dataset, rate or forecast depends on retirement, so the records keep their version.
    with changing_fleet() as fleet:
        _refuse_merged(crane)
        if crane.retired_on != day:
            before, after = {"retired_on": crane.retired_on}, {"retired_on": day}
            audit.record(user, action, summary, about=f"retirement:{crane.pk}", before=before, after=after)
            crane.retired_on = day
            crane.save(update_fields=["retired_on"])
            _show(fleet, [crane.pk])
            if CraneReliability.objects.filter(pk=crane.pk).exists():
                fleet.version = 0  # its time at risk has changed, and with that the whole fleet's reliability


def _count_reports_once(state: RecordsState) -> None:
    from inspections.uploads.storing.versions import settle

    settle(state)


def _show(fleet: FleetState, crane_ids: list[int], *, keep_forecast: bool = True) -> None:
    from mining.fleet.refresh.some_cranes import show_cranes

    show_cranes(fleet, crane_ids, keep_forecast=keep_forecast)


def _refuse_merged(*cranes: Equipment) -> None:
    for crane in cranes:
        crane.refresh_from_db()
        if crane.merged_into:
            raise Refusal(
                Message("%(alias)s is already merged into %(code)s.", alias=crane.code, code=crane.merged_into)
            )


def _refuse_future(day: date) -> None:
    if reason := not_yet(day):
        raise Refusal(reason)


def _crane_id(equipment_id: int) -> int:
    return Equipment.objects.get(pk=equipment_id).merged_into_id or equipment_id


def _about(inspection: Inspection, phrase: Phrase) -> dict[str, str]:
    where = " ".join(str(part) for part in (inspection.equipment, inspection.report_no, inspection.date) if part)
    return {"defect": str(phrase) or item_of(phrase, current_catalogue()).name, "where": where or str(inspection)}
