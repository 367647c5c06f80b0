"""The report's data, methods and limits."""

from collections.abc import Iterator

from django.utils import timezone
from django.utils.translation import gettext as _

from mining.documents.content import Block, Heading, Points
from mining.documents.report.subject import Subject
from mining.documents.report.wording import joined
from mining.fleet import caveats


def basis_section(subject: Subject) -> Iterator[Block]:
    whole = subject.fleet.within({})
    refreshed_at = f"{timezone.localtime(whole.state.refreshed_at):%Y-%m-%d %H:%M}"
    worked_out = _("The figures were worked out at %(time)s.") % {"time": refreshed_at}
    yield Heading(_("All the site's records"), 2)
    yield Points([joined(caveats.extent_sentence(whole), worked_out), *caveats.gaps(whole).values()])
    yield Heading(_("How the figures are made"), 2)
    yield Points(caveats.methods())
    yield Heading(_("What this report cannot say"), 2)
    limits = [
        _("The report knows only the records that were uploaded. It is no certificate that a crane is safe."),
        _("What is open, due or likely is as of the day that the report was made, whichever period it covers."),
        _("A rate from a handful of inspections says little. Groups also differ in cranes and inspectors."),
        _("The forecast is the chance that an inspection finds any defect, not the chance of an accident."),
        _("That two defects go together does not show that one causes the other."),
    ]
    yield Points(limits)
