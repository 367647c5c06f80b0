"""The defect rate over time."""

from collections.abc import Iterator

from django.utils.translation import gettext as _

from mining.documents.content import Block, Chart, Column, Heading, Series, Table
from mining.documents.report.subject import Subject
from mining.documents.report.wording import found_of, rate
from mining.reports.trends import trend_of
from qizhongjixie.wording import count


def rate_chart(subject: Subject) -> Chart | None:
    """The twelve months up to the period's end, beside the year before; or all of a longer period."""
    if year := subject.year:
        points, beside = year.trend.points, _("A year before")
        title = _("Share of inspections that found a defect, in the twelve months up to %(day)s")
        title %= {"day": year.now.until_today().date_to}
    else:
        points, beside = trend_of(subject.table, subject.scope).points, _("The whole fleet")
        title = _("Share of inspections that found a defect")
    if not subject.rows.any() or sum(point.rate.tested > 0 for point in points) < 2:
        return None
    others = [point.beside.share if point.beside else None for point in points]
    series = [Series(beside, others, "pale")] if any(share is not None for share in others) else []
    series.append(Series(_("Defect rate"), [point.rate.share for point in points]))
    return Chart("columns", title, [point.name for point in points], series)


def periods_table(subject: Subject) -> Iterator[Block]:
    if len(points := trend_of(subject.table, subject.scope).points) < 2:
        return
    numbers = (_("Inspections"), _("Found / tested"), _("Defect rate"))
    yield Heading(_("Inspections over time"), 2)
    yield subject.of_period()
    yield Table(
        [Column(_("Period")), *(Column(name, 1, "number") for name in numbers)],
        [
            [each.name, count(each.inspections), found_of(each.rate.found, each.rate.tested), rate(each.rate.share)]
            for each in points
        ],
    )
