from typing import TYPE_CHECKING

from django.apps import AppConfig

from inspections.uploads.preview import closing

if TYPE_CHECKING:
    import pandas as pd

    from inspections.frames.record_set import RecordSet


class FleetConfig(AppConfig):
    name = "mining.fleet"
    label = "reports"  # The stored tables and migrations go by this name.

    def ready(self) -> None:
        closing.register(_open_defects)


def _open_defects(records: "RecordSet") -> "pd.DataFrame":
    from mining.fleet.cranes.states import open_defects

    return open_defects(records)
