"""Import a file's readings. Pages and the command both come through here."""

import operator
from collections.abc import Callable
from functools import partial
from typing import Any

from django.core.files.base import ContentFile

from inspections.brakelogs import storing
from inspections.brakelogs.known_tags import remember_tags
from inspections.brakelogs.models import LogUpload, SensorLog
from inspections.brakelogs.reader.summary import ParsedLog
from mining.brakes.corrections import set_withdrawn
from mining.brakes.criteria import Basis
from mining.brakes.diagnosing import Examined, examine, store_diagnosis
from mining.brakes.diagnosis.wording import Outcomes
from mining.brakes.models import Diagnosis
from mining.brakes.timeline.updating import catch_up, mark_log
from qizhongjixie.accounts import audit
from qizhongjixie.accounts.models import User
from qizhongjixie.files.storage import save_file
from qizhongjixie.jobs.progress import SILENT, Progress
from qizhongjixie.messages import Message
from qizhongjixie.threads import map_in_threads


def import_log(
    upload: LogUpload, found: ParsedLog, user: User | None, progress: Progress = SILENT, content: bytes = b""
) -> tuple[SensorLog, Outcomes]:
    """Store readings with their diagnosis, and `content` if the upload has no file yet. A repeat adds nothing."""
    hoist, readings = upload.hoist, found.settled()
    progress.part(0, 0.4, Message("Diagnosing"))
    steps: list[Callable[[], Any]] = [
        partial(_examine, found, Basis.of(hoist)),
        partial(storing.new_log, hoist, upload.name, found, user),  # hashes every reading
    ]
    (examined, summary), log = map_in_threads(operator.call, steps)
    progress.part(0.4, 0.6, Message("Storing the log"))
    with progress.publishing():
        hoist.lock()
        remember_tags(hoist, found, is_file=True)
        replaced = upload.replaces
        if (twin := log.twin()) != replaced and replaced:
            set_withdrawn(replaced, True, user)
        if twin:
            log = twin
        else:
            storing.save_file_log(log, readings)
            mark_log(hoist, log)
            _keep_labels(replaced, log)
            upload.file = upload.file or save_file("brake-uploads", ContentFile(content))
            text = Message("Imported %(file)s for hoist %(hoist)s", file=log.name, hoist=hoist.name)
            audit.record(user, "brakelog.import", text, after={"readings": log.size})
        if not Diagnosis.objects.filter(log=log, basis=examined.basis.key).exists():
            store_diagnosis(log, examined, summary)
        if upload.file:
            upload.log, upload.answers = log, found.answers.to_json()
            upload.save()
    following = progress.part(0.6, 1, Message("Following the hoist's timeline"))
    catch_up(hoist, following, None if twin else {log.pk: readings})
    return log, examined.outcomes


def _examine(found: ParsedLog, basis: Basis) -> tuple[Examined, dict[str, Any]]:
    examined = examine(found.settled(), basis, found.summaries)
    return examined, examined.summary()


def _keep_labels(replaced: SensorLog | None, log: SensorLog) -> None:
    """Move labels and acknowledgements to the new log. They go by position, so the rows must be the same."""
    if replaced and (replaced.size, replaced.started, replaced.ended) == (log.size, log.started, log.ended):
        replaced.spans.update(log=log)
        replaced.acknowledgements.update(log=log)
