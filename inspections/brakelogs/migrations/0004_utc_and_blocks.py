"""Times were stored by the site's clock, and a feed as a file for each column. The files left over go with `tidy`."""

from datetime import UTC, timedelta
from typing import Any

from django.conf import settings
from django.db import migrations
from django.utils import timezone

TIMES = "@times"
TYPES = {"@rows": "<i4", TIMES: "<M8[ms]", "@shoes": "<i2", "@labels:": "<i2"}
BLOCK = 1024


def convert(apps: Any, editor: Any) -> None:
    logs = apps.get_model("brakelogs", "SensorLog").objects
    for pk in list(logs.values_list("pk", flat=True)):
        log = logs.get(pk=pk)
        if not log.column_names:
            _convert(apps, log)


def _convert(apps: Any, log: Any) -> None:
    from qizhongjixie.files.arrays import load_arrays, save_arrays

    files = dict(log.columns.order_by("pk").values_list("name", "file"))
    arrays = {name: load_arrays(file)["values"] for name, file in files.items() if name == TIMES or not log.name}
    if TIMES in arrays:
        arrays[TIMES] = _in_utc(arrays[TIMES])
        log.started, log.ended = (time.item().replace(tzinfo=UTC) for time in arrays[TIMES][[0, -1]])
        log.moment, log.dated = log.ended, log.ended <= timezone.now() + timedelta(minutes=10)
        # A batch is known by its times, which have changed. Sent again, its readings still count once.
        log.batches.all().delete()
    if not log.name:
        _store_blocks(apps.get_model("brakelogs", "Block"), log, arrays)
        log.columns.all().delete()
        log.silent_after = log.moment + timedelta(days=1) if log.dated else None
    elif TIMES in arrays:
        log.columns.filter(name=TIMES).update(file=save_arrays("brake-logs", {"values": arrays[TIMES]}))
    log.column_names = list(files)
    log.save()


def _in_utc(times: Any) -> Any:
    """The readings keep their order, which labelled spans rely on."""
    import pandas as pd

    local = pd.DatetimeIndex(times).tz_localize(settings.TIME_ZONE, ambiguous=True, nonexistent="shift_forward")
    return local.tz_convert(None).to_numpy().astype("M8[ms]")


def _store_blocks(block: Any, log: Any, arrays: dict[str, Any]) -> None:
    import numpy as np

    kinds = [(name, next((TYPES[kind] for kind in TYPES if name.startswith(kind)), "<f8")) for name in arrays]
    records = np.empty(log.size, kinds)
    for name, values in arrays.items():
        records[name] = values
    for first in range(0, log.size, BLOCK):
        part = records[first : first + BLOCK]
        ended = int(part[TIMES][-1].view("i8")) if TIMES in arrays else None
        block.objects.create(log=log, first=first, stop=first + len(part), ended=ended, records=part.tobytes())


class Migration(migrations.Migration):
    dependencies = [("brakelogs", "0003_timeline"), ("qizhongjixie", "0001_initial")]
    operations = [migrations.RunPython(convert, atomic=True)]
