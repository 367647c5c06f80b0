"""Page one, which is cut to fit: the main figures, a chart, what stands out and what needs action."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from django.conf import settings
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from mining.documents import look
from mining.documents.content import Block, Figure, Figures, Heading, Paragraph, Points, Title
from mining.documents.report.change import Change
from mining.documents.report.signals import StandingOut, in_brief, only_standing
from mining.documents.report.subject import Subject
from mining.documents.report.totals import Totals, totals_of
from mining.documents.report.trend import rate_chart
from mining.documents.report.wording import joined, known, labelled, listed, rate
from mining.fleet import caveats
from mining.fleet.lists.actions import pressing_actions
from mining.fleet.lists.responses import old_models
from mining.fleet.rates.counting import fault_rates, verdict_counts
from qizhongjixie.files.exports import dated
from qizhongjixie.pages.numbers import count

LONGEST_NAME = 22
# How much is shown, from the most to the least: signals, the chart's height in mm, and lesser sentences.
FITS = [
    (4, 62, 2),
    (4, 52, 2),
    (4, 44, 2),
    (3, 52, 2),
    (3, 44, 2),
    (3, 36, 2),
    (3, 36, 1),
    (3, 32, 0),
    (2, 32, 0),
    (1, 32, 0),
    (1, 0, 0),
]


def summary(subject: Subject, title: str, standing_out: StandingOut) -> list[Block]:
    now, before = (totals_of(subject.table, rows) for rows in (subject.rows, subject.rows_before))
    opening = [*_opening(subject, title), *_main_figures(subject, now, before)]
    lesser, actions = list(_lesser_sentences(subject, now)), list(_actions(subject))
    chart = rate_chart(subject)
    for signals, height, sentences in FITS:
        blocks = [*opening, *lesser[:sentences], *([replace(chart, height_mm=height)] if chart and height else [])]
        blocks += [*_signals(standing_out, signals), *actions]
        if look.fits_one_page(blocks):
            break
    return blocks


def _opening(subject: Subject, title: str) -> Iterator[Block]:
    prepared = _("Prepared on %(date)s") % {"date": timezone.localdate()}
    parts = (subject.period_name, subject.group_name, prepared, look.shortened(subject.user or "", LONGEST_NAME))
    yield Title(title, " · ".join(filter(None, parts)))
    fleet, warnings = subject.fleet, []
    if settings.DEMO:
        warnings.append(_("Demo: every crane, owner and reading here is simulated."))
    if fleet.is_out_of_date:
        stale = _("The records have changed since these figures were worked out at %(time)s.")
        warnings.append(dated(stale, fleet.state.refreshed_at).sentence)
    if old := old_models(fleet):
        warnings.append(old.sentence)
    if subject.table.kind != "statutory" and fleet.has_inspections:
        warnings.append(_("No statutory inspection is stored, so these figures are of the owners' self-checks."))
    if said := joined(*warnings, caveats.gaps(fleet).get("clean")):
        yield Paragraph(said, "warning")


def _main_figures(subject: Subject, now: Totals, before: Totals) -> Iterator[Block]:
    yield Heading(_("Main figures"))
    if not subject.fleet.has_inspections:
        yield Paragraph(_("No inspection is stored yet, so nothing here says that a crane is sound."), "warning")
        return

    def values(totals: Totals) -> list[str]:
        return [count(totals.inspections), count(totals.cranes), rate(totals.defective.share), totals.hazards_text]

    labels = [
        pgettext("how many", "Inspections"),
        _("Cranes inspected"),
        _("Found a defect"),
        _("Found a major hazard"),
    ]
    notes = [labelled(_("A year before"), value) if subject.before else "" for value in values(before)]
    yield Figures([Figure(*each) for each in zip(values(now), labels, notes, strict=True)])
    yield Paragraph(joined(*_comparison(subject, now, before), *_cautions(subject, now)))


def _comparison(subject: Subject, now: Totals, before: Totals) -> Iterator[str]:
    def counted(totals: Totals, period: str) -> dict[str, str]:
        of = totals.defective
        return {"period": period, "found": count(of.found), "tested": count(of.tested), "share": rate(of.share)}

    if not now.defective.tested:
        yield _("%(period)s: no inspection with results is on record.") % {"period": subject.period_name}
        return
    sentence = _("%(period)s: %(found)s of %(tested)s inspections (%(share)s) found a defect.")
    yield sentence % counted(now, subject.period_name)
    if subject.before:
        sentence = _("A year before (%(period)s), %(found)s of %(tested)s (%(share)s) did.")
        yield sentence % counted(before, subject.before_name)
        yield {
            Change.ROSE: _("The rise is more than chance would give."),
            Change.FELL: _("The fall is more than chance would give."),
            Change.UNCLEAR: _("These figures show no clear change."),
            Change.UNLIKE: _("The two cannot be compared: the files differ in which inspections or items they list."),
        }[subject.change()]
    elif unrecorded := subject.year and subject.year.before:
        sentence = _("There is no year before to compare with: no inspection with results is on record for %(period)s.")
        yield sentence % {"period": unrecorded.period_name}
    else:
        yield _("Only a period of a year or less is compared with the year before.")


def _cautions(subject: Subject, now: Totals) -> Iterator[str]:
    """Warnings that a period is only partly covered, or that the figures are incomplete."""
    scope, year = subject.scope, subject.year
    if scope.date_to and scope.date_to > timezone.localdate():
        yield _("This period is not over yet.")
    if year and now.inspections and year.now.until_today().date_to != scope.until_today().date_to:
        yield _("The records end on %(day)s.") % {"day": year.now.date_to}
    if year and year.starts and subject.before:
        yield _("The records begin on %(day)s, so only part of the year before is counted.") % {"day": year.starts}
    if now.unjudged:
        sentence = _("Inspections whose defects name no item of the catalogue, and could be major hazards: %(count)s.")
        yield sentence % {"count": count(now.unjudged)}


def _lesser_sentences(subject: Subject, now: Totals) -> Iterator[Paragraph]:
    def sentence(words: str, counts: Sequence[tuple[str, int]]) -> Paragraph:
        parts = [f"{look.shortened(name, LONGEST_NAME)} {count(number)}" for name, number in counts]
        return Paragraph(words % {"counts": listed(parts)})

    if now.inspections and (subject.table.rows["verdict"][subject.rows] != "").any():
        yield sentence(_("Verdicts: %(counts)s."), list(verdict_counts(subject.table, subject.rows).items()))
    if faults := fault_rates(subject.table, subject.rows)[:3]:
        yield sentence(_("Found most often: %(counts)s."), [(fault.name, fault.found) for fault in faults])


def _signals(standing_out: StandingOut, most: int) -> Iterator[Block]:
    yield Heading(_("What stands out"))
    signals = standing_out.signals
    if not signals:
        yield Paragraph(standing_out.if_none)
        return
    yield Points(list(map(in_brief, signals[:most])))
    more = _("Signals in all: %(count)s.") % {"count": count(len(signals))} if len(signals) > most else ""
    yield Paragraph(joined(_("Each signal's figures are of its own group and dates."), only_standing(), more), "note")


def _actions(subject: Subject) -> Iterator[Block]:
    fleet = subject.fleet
    yield Heading(_("What needs action today"))
    yield Figures(
        [
            Figure(known(each.total), each.title, each.note, alarming=bool(each.total))
            for each in pressing_actions(fleet)
        ]
    )
    if not fleet.has_cranes:
        yield Paragraph(_("The records name no crane, so nothing else can be followed up."), "note")
        return
    extent = _(
        "As of today, whatever the period. Cranes in service: %(cranes)s. Open defects: %(defects)s. The lists are in "
        "the appendix."
    )
    numbers = {"cranes": count(fleet.counts["in_service"]), "defects": known(fleet.known_count("open"))}
    yield Paragraph(extent % numbers, "note")
