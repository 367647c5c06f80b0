"""The defect rate over time."""

from collections.abc import Iterator
from itertools import dropwhile

from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from mining.documents.content import Block, Chart, Column, Heading, Series, Table
from mining.documents.report.subject import Subject
from mining.documents.report.wording import found_of, rate
from mining.fleet.rates.trends import trend_of
from qizhongjixie.pages.numbers import count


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
    points = list(dropwhile(lambda point: not (point.rate.tested or (point.beside and point.beside.tested)), points))
    others = [point.beside.share if point.beside else None for point in points]
    series = [Series(beside, others, "pale")] if any(share is not None for share in others) else []
    series.append(Series(_("Defect rate"), [point.rate.share for point in points]))
    # Among columns, a month with no inspection would look like one with no defect.
    has_gaps = any(None in each.values for each in series)
    return Chart("lines" if has_gaps else "columns", title, [point.name for point in points], series)


def periods_table(subject: Subject) -> Iterator[Block]:
    if len(points := trend_of(subject.table, subject.scope).points) < 2:
        return
    numbers = (pgettext("how many", "Inspections"), _("Found / tested"), _("Defect rate"))
    yield Heading(_("Inspections over time"), 2)
    yield subject.of_period()
    yield Table(
        [Column(_("Period")), *(Column(name, 1, "number") for name in numbers)],
        [
            [each.name, count(each.inspections), found_of(each.rate.found, each.rate.tested), rate(each.rate.share)]
            for each in points
        ],
    )
