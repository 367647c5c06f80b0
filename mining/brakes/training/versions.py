"""Train a new version of a hoist's model."""

import json
from dataclasses import asdict

import numpy as np
import pandas as pd

from inspections.brakelogs.models import Hoist, digest
from inspections.brakelogs.readings import UNLABELLED, Labels
from mining.brakes.models import BrakeModel, Pretreatment
from mining.brakes.training.cases import ANY_PART, training_cases
from mining.brakes.training.learning import learn
from mining.brakes.training.options import TrainOptions
from mining.brakes.training.prepared_logs import PreparedLog, gather
from mining.trees.storing import store_tree
from qizhongjixie.accounts import audit
from qizhongjixie.accounts.models import User
from qizhongjixie.jobs.progress import SILENT, Progress
from qizhongjixie.messages import Message, Refusal


def train(
    pretreatment: Pretreatment, options: TrainOptions, user: User | None, progress: Progress = SILENT
) -> BrakeModel:
    hoist, settings = pretreatment.hoist, pretreatment.settings
    fingerprint = digest(settings.fingerprint(hoist), options)
    trained = BrakeModel.objects.filter(run__fingerprint=fingerprint)
    if done := trained.first():
        return done
    prepared_logs = gather(hoist, settings, progress.part(0, 0.2, Message("Cleaning the readings")))
    training = progress.part(0.2, 1, Message("Training and validating the trees"))
    cases = _cases(prepared_logs, options)
    learned = learn(*cases, options.normal_labels, method=options.method, k=settings.k, progress=training)
    with progress.publishing():
        hoist.lock()
        if done := trained.first():
            return done
        run, _ = store_tree(
            learned.tree, fingerprint=fingerprint, options=asdict(options), comparison=learned.report, user=user
        )
        model = BrakeModel.objects.create(
            hoist=hoist,
            version=_next_version(hoist),
            pretreatment=pretreatment,
            run=run,
            stored_rulebook=json.dumps(learned.rulebook.to_json()),
            accuracy=learned.report["models"][options.method]["accuracy"],
            baseline=learned.report["baseline"]["accuracy"],
        )
        summary = Message("Trained version %(version)s for hoist %(hoist)s", version=model.version, hoist=hoist.name)
        audit.record(user, "brakemodel.train", summary, after=asdict(options))
    return model


def _next_version(hoist: Hoist) -> int:
    hoist.refresh_from_db(fields=["last_model_version"])
    hoist.last_model_version += 1
    hoist.save(update_fields=["last_model_version"])
    return hoist.last_model_version


def _cases(
    prepared_logs: list[PreparedLog], options: TrainOptions
) -> tuple[pd.DataFrame, np.ndarray, np.ndarray | None]:
    """Every log's cases as one table, with their labels and, if all have them, their times."""
    frames, labels, times = [], [], []
    for _, log, own, places, counted, _, cleaned in prepared_logs:
        named = [log.parts.index(place) if place in log.parts else ANY_PART for place in places.names]
        cases = training_cases(
            log,
            {key: log.holding(key, each.values) for key, each in cleaned.items()},
            np.where(counted, own.codes, UNLABELLED),
            [code for code, name in enumerate(own.names) if name in options.normal_labels],
            np.array([*named, ANY_PART])[places.codes],
        )
        frames.append(pd.DataFrame(cases.columns).drop(columns=options.left_out, errors="ignore"))
        labels.append(Labels(cases.labels, own.names))
        times.append(None if log.readings.times is None else log.readings.times[cases.rows])
    frame, joined = pd.concat(frames, ignore_index=True).dropna(axis=1, how="all"), Labels.joined(labels)
    _check_learnable(frame, [joined.names[code] for code in np.unique(joined.codes)])
    timed = [each for each in times if each is not None]
    return (
        frame,
        np.array(joined.names, object)[joined.codes],
        np.concatenate(timed) if len(timed) == len(times) else None,
    )


def _check_learnable(frame: pd.DataFrame, labels: list[str]) -> None:
    if len(labels) < 2:
        raise Refusal(
            Message("Training needs readings with at least two different labels, such as normal and one fault.")
        )
    if frame.empty:
        raise Refusal(Message("No channel is left to train on."))
