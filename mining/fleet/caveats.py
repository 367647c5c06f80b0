"""The caveats of the fleet's figures, for pages and documents alike."""

from collections import Counter

from django.utils.translation import gettext as _

from inspections.language.record_kinds import RecordKind
from mining.fleet.refresh.freshness import BLIND_SPOTS, OF_INSPECTIONS, Fleet
from qizhongjixie.pages.numbers import count


def attributes_say_something(fleet: Fleet) -> bool:
    """Whether at least half the defects have an attribute. If not, rates by attribute would look falsely low."""
    return fleet.state.coverage["unplaced"] * 2 <= fleet.state.coverage["defects"]


def extent_sentence(fleet: Fleet) -> str:
    coverage = fleet.state.coverage
    values = {"inspections": count(coverage["inspections"]), "again": count(coverage["reinspections"])}
    if not fleet.has_inspections:
        return _("No inspection is stored yet, so nothing here says that a crane is sound.")
    if coverage["kind"] == RecordKind.SELF_CHECK:
        return _("Self-checks: %(inspections)s. No statutory inspection is stored, so the rates are of these.") % values
    if not coverage["first_date"]:
        return _("Inspections: %(inspections)s, none of them dated. Re-inspections: %(again)s.") % values
    values |= {"first": coverage["first_date"], "last": coverage["last_date"]}
    return _("Inspections from %(first)s to %(last)s: %(inspections)s. Re-inspections: %(again)s.") % values


def gaps(fleet: Fleet, **narrower: int) -> dict[str, str]:
    """A sentence for each gap in the records, such as records with no crane. `narrower` overrides counts."""
    numbers = Counter({**fleet.state.coverage, **fleet.counts, **narrower})
    if not fleet.has_inspections:
        del numbers["other_kinds"], numbers["no_verdict"], numbers["untested"]
    sentences = {
        "no_crane": _(
            "Records that name no crane: %(number)s. They count in the rates, but have no history or forecast, and of "
            "their defects only major hazards are listed as open."
        ),
        "undated": _("Records with no date: %(number)s. They are in no timeline or forecast, and close no defect."),
        "misdated": _(
            "Records dated in the future, before the crane was made, or long after their own next date: %(number)s. "
            "Until they are corrected they close no defect and move no due date."
        ),
        "other_kinds": _("Records of another kind: %(number)s. They are not in these rates or in the forecast."),
        "no_verdict": _("Records with no verdict: %(number)s."),
        "untested": _("Inspections with no result for any item: %(number)s. They are in no rate."),
        "unexplained": _(
            "Inspections that did not pass but have no finding: %(number)s. They count as having a defect, "
            "but under no attribute and in no list of open defects."
        ),
        "unplaced": _(
            "Defects with no attribute yet: %(number)s. They count among the faults under their own wording, but in no "
            "attribute's rate."
        ),
        "ungraded": _(
            "Open defects that name no item of the catalogue: %(number)s. Any of them could be a major hazard."
        ),
        "no_latest_verdict": _("Cranes whose latest inspection gives no verdict: %(number)s. Any could have failed."),
        "never_inspected": _(
            "Cranes with no statutory inspection on record: %(number)s. Nothing says that they are sound."
        ),
        "retired_with_hazards": _(
            "Cranes that the register has out of use, with an open major hazard: %(number)s. The hazard stays listed "
            "until a person closes it or retires the crane."
        ),
        "no_deadline": _("Open defects with no rectification deadline: %(number)s. They never show as overdue."),
        "no_due_date": _(
            "Cranes with no due date, for want of a known type or a dated inspection: %(number)s. They never show "
            "as due."
        ),
    }
    found = {key: sentence % {"number": count(numbers[key])} for key, sentence in sentences.items() if numbers[key]}
    if fleet.has_inspections and fleet.state.backtest["lists_only_defects"]:
        found["clean"] = _(
            "Some files list only the inspections that found defects, so the rates are probably too high."
        )
    return found


def blind_spot(fleet: Fleet, key: str) -> str:
    """Why a list may be incomplete. It is shown beside the list, so that an empty list is not taken as good news."""
    if key == "unregistered" and not fleet.has_register:
        return _("No register has been uploaded, so there is nothing to compare the records with.")
    if key in OF_INSPECTIONS and not fleet.has_inspections:
        return extent_sentence(fleet)
    if key in BLIND_SPOTS and fleet.group and not fleet.counts["in_service"]:
        return _("No crane in service is in this group now.")
    if key in OF_INSPECTIONS and not fleet.has_evidence:
        return _("No crane in service in this group has been inspected, so nothing says that they are sound.")
    if key == "major":
        return gaps(fleet).get(fleet.hazard_gap, "")
    return gaps(fleet).get(BLIND_SPOTS[key][0], "") if key in BLIND_SPOTS else ""


def methods() -> list[str]:
    return [
        _("A rate counts only inspections in which its item applied and was tested. Re-inspections are in no rate."),
        _(
            "A defect stays open until a person closes it, its own report says that it was put right, or a later "
            "inspection passes the crane or marks that item as sound."
        ),
        _(
            "A self-check closes only what a self-check found, and a breakdown closes nothing. Neither moves a due "
            "date."
        ),
        _("A repeat defect is an open one whose item was also found at an earlier inspection of the same crane."),
        _(
            "A crane is due on the date that its latest report states, or else after its own or its type's interval. "
            "A late inspection or a re-inspection does not move the due month."
        ),
        _("The register's next date goes before these, until a later statutory inspection says otherwise."),
        _(
            "Groups are ranked by their rate, drawn towards the average where they have few inspections. The list of "
            "all groups also gives the rate expected of their cranes' type and age."
        ),
        _("An inspection is in the groups of its day. A crane is in those last stated, and of its age today."),
        _("Which items are major hazards is set in the catalogue."),
    ]
