"""Plans each layout that was proposed. The result is a candidate: one complete way to read some sheets."""

from dataclasses import dataclass, field

from inspections.reader.context import Context
from inspections.reader.layouts.proposing import propose
from inspections.reader.layouts.summaries import SUMMARY
from inspections.reader.plan import Plan
from inspections.reader.planning.dates import add_years, date_orders
from inspections.reader.planning.planner import draft_plan, finish_plan, finish_voided
from inspections.reader.planning.sheets import Use, is_main, use_of
from inspections.reader.region import Aside, Flaw, Proposal


@dataclass
class Candidate:
    """One way to read `sheets`: the plans to apply, the lines to set aside, and the `unused` plans with why."""

    sheets: list[int] = field(default_factory=list)
    plans: list[Plan] = field(default_factory=list)
    asides: list[Aside] = field(default_factory=list)
    flaws: list[Flaw] = field(default_factory=list)
    unused: list[tuple[Plan, Use]] = field(default_factory=list)

    @property
    def voided(self) -> list[Plan]:
        return [plan.voided for plan in (*self.plans, *(plan for plan, _ in self.unused)) if plan.voided]

    def extend(self, other: "Candidate") -> None:
        for name, values in vars(other).items():
            getattr(self, name).extend(values)


def rival_candidates(context: Context) -> list[list[Candidate]]:
    """For each sheet, or each design of form, its candidates with the likeliest first."""
    rivals = propose(context)
    drafts = {
        id(proposal): [draft_plan(region, context) for region in proposal.regions]
        for proposals in rivals
        for proposal in proposals
    }
    plans = [plan for each in drafts.values() for plan in each]
    main_sheets = {context.book.sheet_of(plan.region.first_line) for plan in plans if is_main(plan)}
    uses = {plan: use_of(plan, main_sheets, context) for plan in plans}
    used = [plan for plan in plans if uses[plan] is Use.READ]
    for plan in used:
        add_years(plan)
    finished = {
        plan: finish_plan(plan, order, context) for plan, order in zip(used, date_orders(used, context), strict=True)
    }
    for plan in plans:
        if not finished.get(plan):
            plan.voided = _all_cancelled(plan, main_sheets, context)
    return [
        [
            each
            for proposal in proposals
            for each in _candidates(proposal, drafts[id(proposal)], uses, finished, context)
        ]
        for proposals in rivals
    ]


def _all_cancelled(plan: Plan, main_sheets: set[int], context: Context) -> Plan | None:
    """The finished plan of a table's cancelled rows, if it has no others. They still withdraw stored records."""
    if len(plan.region) or not plan.voided or use_of(plan.voided, main_sheets, context) is not Use.READ:
        return None
    add_years(plan.voided)
    finish_voided(plan.voided, date_orders([plan.voided], context)[0], context.answers)
    return plan.voided


def _candidates(
    proposal: Proposal, drafts: list[Plan], uses: dict[Plan, Use], finished: dict[Plan, list[Plan]], context: Context
) -> list[Candidate]:
    # A plan's asides go first: they describe a line more exactly than the layout's do.
    asides = [aside for plan in drafts for aside in plan.asides] + proposal.asides
    unused = [(plan, uses[plan]) for plan in drafts if not finished.get(plan)]
    asides += [Aside(plan.region.lines, "summary", SUMMARY) for plan, use in unused if use is Use.SET_ASIDE]
    if not proposal.regions and not proposal.flaws:
        asides += [Aside(context.book.sheet(index).lines, "remark") for index in proposal.sheets]
    groupings = [finished[plan] for plan in drafts if finished.get(plan)]
    # One answer sets the layout of every table, so offer only two ways: all likeliest, or all least likely.
    alike = [[each[0] for each in groupings], [each[-1] for each in groupings]]
    ways = alike if any(len(each) > 1 for each in groupings) else alike[:1]
    return [Candidate(list(proposal.sheets), plans, list(asides), list(proposal.flaws), list(unused)) for plans in ways]
