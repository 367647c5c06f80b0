from typing import TYPE_CHECKING

from django.apps import AppConfig

from inspections.uploads.preview import closing

if TYPE_CHECKING:
    import pandas as pd

    from inspections.record_set import RecordSet


class ReportsConfig(AppConfig):
    name = "mining.reports"

    def ready(self) -> None:
        closing.register(_open_defects)


def _open_defects(records: "RecordSet") -> "pd.DataFrame":
    from mining.reports.cranes import open_defects

    return open_defects(records)
