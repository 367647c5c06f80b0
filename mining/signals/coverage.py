"""Describes what the last signal search could and could not cover, so that an empty list misleads nobody."""

from collections.abc import Iterator
from typing import NamedTuple

from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from inspections.groups.names import INSPECTOR, grouping_label
from inspections.language.record_kinds import RecordKind
from mining.fleet.rates.scope import Scope
from mining.signals.models import LastSearch, oversees
from mining.signals.service import signals_are_current
from mining.signals.wording import recording_notes
from qizhongjixie.accounts.models import User
from qizhongjixie.pages.numbers import count

# Below this a group could be several times worse than the rest, and still not stand out.
FEW_INSPECTIONS = 100


class Summary(NamedTuple):
    """`if_none` heads an empty list. `searched` says what was searched, and `limits` what could not be seen."""

    if_none: str
    searched: str
    limits: list[str]

    @property
    def notes(self) -> list[str]:
        return [note for note in (self.searched, *self.limits) if note]


def searched_summary(user: User | None, scope: Scope | None = None) -> Summary:
    last = LastSearch.now()
    coverage, is_current = last.coverage, signals_are_current()
    if not coverage.inspections and not is_current:
        return Summary(_("The search has not finished yet"), "", [])
    if not coverage.inspections:
        return Summary(_("There are no inspections to search"), _("No stored inspection has any result."), [])
    figures = {name: count(number) for name, number in coverage._asdict().items()}
    limits = [*_limits_of(scope or Scope()), *_limits(last, figures, user)]
    if not is_current:
        limits.insert(0, _("The records have changed since this search."))
    if not coverage.comparisons:
        searched = _(
            "Inspections with results: %(inspections)s. They hold too few defects, dates or groups for any rate to be "
            "told from chance. This does not mean that all is well."
        )
        if_none = _("Too little to search") if is_current else _("The earlier records were too few to search")
        return Summary(if_none, searched % figures, limits)
    searched = _(
        "Searched %(inspections)s inspections. Items: %(items)s. Groups: %(groups)s. Comparisons, with periods: "
        "%(comparisons)s. A fault that is equally common everywhere does not stand out."
    )
    if_none = _("No rate stands out beyond chance") if is_current else _("No rate stood out in the earlier records")
    if is_current and (coverage.left_out or coverage.among_findings):
        if_none = _("No rate stands out among those that can be compared")
    return Summary(if_none, searched % figures, limits)


def _limits_of(scope: Scope) -> Iterator[str]:
    if scope.is_everything:
        return
    from mining.fleet.rates.comparable import recording_of
    from mining.fleet.rates.table import current_table

    table = current_table()
    _found, tested = recording_of(table).outcome().among(table.in_scope(scope)).counts
    if tested < FEW_INSPECTIONS:
        message = _("Inspections in this period and group: %(count)s. That is too few to show any but a gross excess.")
        yield message % {"count": count(tested)}
    yield _("A filter picks among the whole fleet's signals. Each keeps the figures of its own period and group.")


def _limits(last: LastSearch, figures: dict[str, str], user: User | None) -> Iterator[str]:
    coverage = last.coverage
    if last.record_kind == RecordKind.SELF_CHECK:
        yield _("No statutory inspection is stored, so the owners' self-checks were searched.")
    yield from recording_notes(coverage.left_out, among_findings=bool(coverage.among_findings))
    if last.is_cut_short:
        yield _("More signals were found than are listed. These are the best supported.")
    if names := [grouping_label(name) for name in last.groupings]:
        yield _("Groupings: %(names)s.") % {"names": pgettext("between the parts of a group", ", ").join(names)}
    else:
        yield _("The records state no type, owner, maker, age or other grouping, so no groups could be compared.")
    # Shown whether or not such a signal exists, so that the note reveals nothing.
    if INSPECTOR in last.groupings and not oversees(user):
        yield _("Signals about inspectors, if there are any, are shown only to safety managers and administrators.")
    if coverage.comparisons and {"equipment_type", "age"} & set(last.groupings):
        yield _("A lasting difference between types or ages is no signal: it sets what is expected.")
    if coverage.periods < 2:
        yield _("The dates span too little time to show a rise or a fall.")
    gaps = {
        "rare_items": _("Items too rare to search: %(rare_items)s."),
        "uneven_items": _(
            "Items that some files tick, list or word differently, and that were searched only where they are "
            "recorded alike: %(uneven_items)s."
        ),
        "small_groups": _("Groups too small to search: %(small_groups)s."),
        "undated": _("Inspections with no usable date, which can show no rise or fall: %(undated)s."),
        "untyped": _("Inspections with no crane type to allow for: %(untyped)s."),
        "ageless": _("Inspections with no crane age to allow for: %(ageless)s."),
        "craneless": _("Inspections that name no crane, so that repeats cannot be allowed for: %(craneless)s."),
    }
    yield from (message % figures for name, message in gaps.items() if getattr(coverage, name))
