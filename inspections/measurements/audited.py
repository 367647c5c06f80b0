from django.utils.translation import gettext as _

from inspections.catalogue.audited import translations_of
from inspections.language.measurements.quantities import known_quantities
from inspections.measurements.models import Direction
from inspections.measurements.wording import amount, figure
from qizhongjixie.accounts.trail import Detail, Details, Topic, among, describes, in_summary


@describes(Topic.FLEET, "limit")
def limits() -> Details:
    names = translations_of(known_quantities().values())

    def quantity(text: str) -> str:
        """Such as "Rope diameter", or with its position "Rope diameter (main)"."""
        name = max((name for name in names if f"{text} (".startswith(f"{name} (")), key=len, default="")
        return names.get(name, "") + text.removeprefix(name)

    return in_summary("name", quantity) | {
        "limit_value": Detail(_("Limit"), figure),
        "limit_share": Detail(_("Change from the nominal value"), lambda share: amount(share, "%")),
        "worse": Detail(_("Which way is worse"), among(Direction.choices)),
        "nominal": Detail(_("Nominal value"), figure),
    }
