"""Mining a dataset into a run, and what else changes runs and the site's thresholds."""

from collections.abc import Iterable
from decimal import Decimal
from typing import TYPE_CHECKING, Any

from django.db import IntegrityError, transaction
from django.utils import timezone

from mining.associations.models import AssociationRule, AssociationRun, SiteThresholds
from mining.associations.options import Settings, Thresholds
from mining.engine.thresholds import checked_confidence, checked_support
from mining.fingerprints import fingerprint_of
from mining.preprocessing.models import Dataset
from qizhongjixie.accounts import audit
from qizhongjixie.accounts.models import User
from qizhongjixie.accounts.stale import Shared, Values, row_lock
from qizhongjixie.database.bulk import insert_columns
from qizhongjixie.jobs.models import Job
from qizhongjixie.jobs.progress import SILENT, Progress
from qizhongjixie.messages import Message, Refusal

if TYPE_CHECKING:
    from mining.associations.building import Mined


def site_thresholds() -> Thresholds:
    kept = SiteThresholds.objects.filter(pk=1).first() or SiteThresholds()
    return Thresholds(kept.min_support, kept.min_confidence)


def shared_thresholds() -> Shared:
    def read() -> Values:
        return dict(zip(Thresholds._fields, site_thresholds().percents, strict=True))

    return Shared("thresholds", read, row_lock(SiteThresholds))


@transaction.atomic
def keep_thresholds(
    user: User, min_support: float | Decimal, min_confidence: float | Decimal, replacing: Thresholds | None = None
) -> None:
    """Save the site's thresholds. Refused if they are no longer `replacing`, as when they changed during a job."""
    shared_thresholds().lock()
    before, after = site_thresholds(), Thresholds(checked_support(min_support), checked_confidence(min_confidence))
    if after == before:
        return
    if replacing and replacing != before:
        raise Refusal(
            Message("The rules are mined, but their thresholds were not kept: the site's were changed meanwhile.")
        )
    SiteThresholds.objects.update_or_create(pk=1, defaults=after._asdict() | {"saved_at": timezone.now()})
    support, confidence = after.percents
    summary = Message(
        "Set the site's thresholds to %(support)s%% support and %(confidence)s%% confidence",
        support=str(support),
        confidence=str(confidence),
    )
    audit.record(user, "thresholds.change", summary, about="thresholds", before=before._asdict(), after=after._asdict())


def mine(
    dataset: Dataset,
    *,
    level: str,
    min_support: float | Decimal,
    min_confidence: float | Decimal,
    max_len: int | None = None,
    antecedents: Iterable[str] = (),
    consequents: Iterable[str] = (),
    user: User | None = None,
    progress: Progress = SILENT,
) -> AssociationRun:
    """The run with these settings, which `Settings` explains. One that is already stored is reused."""
    settings = Settings.checked(level, min_support, min_confidence, max_len, antecedents, consequents)
    fingerprint = fingerprint_of(dataset.fingerprint, settings.to_json())
    if existing := _reused(fingerprint):
        return existing

    from mining.associations.building import build
    from mining.associations.search import Search

    mined = build(Search(dataset.tables(), settings), progress.part(0, 0.9))
    limits = settings.to_json()
    columns = {name: limits.pop(name) for name in ("level", *Thresholds._fields)}
    run = AssociationRun(dataset=dataset, fingerprint=fingerprint, user=user, limits=limits, **columns)
    try:
        _store(run, mined, progress.part(0.9, 1, Message("Storing the rules")))
    except IntegrityError:
        if existing := _reused(fingerprint):
            return existing
        raise
    return run


def mine_again(
    run: AssociationRun, user: User | None = None, progress: Progress = SILENT, *, own_thresholds: bool = False
) -> AssociationRun:
    """The run's preprocessing and mining, on the records as they are now and at any newly saved thresholds."""
    from mining.preprocessing.latest import latest_dataset

    settings = run.settings.to_json() | ({} if own_thresholds else run.thresholds_for_latest._asdict())
    with latest_dataset(run.dataset, user, progress.part(0, 0.7)) as dataset:
        return mine(dataset, **settings, user=user, progress=progress.part(0.7, 1))


def rules_as_json(run: AssociationRun) -> list[dict[str, Any]]:
    """Every rule, the most telling first. The measures are over all inspections."""
    return [
        {
            "antecedents": sorted(item.plain_key for item in rule.antecedent_items),
            "consequents": [rule.consequent_item.plain_key],
            "count": rule.count,
            "support": rule.support,
            "confidence": rule.confidence,
            "lift": rule.lift,
            "standing": rule.standing,
        }
        for rule in run.rules.all()
    ]


@transaction.atomic
def delete_run(user: User, run: AssociationRun) -> None:
    """Delete a run. Its marks are kept, as they belong to rules and not to runs."""
    # A job that is storing a comparison holds this lock, and its comparison then goes with the others.
    if not AssociationRun.objects.select_for_update().filter(pk=run.pk).exists():
        return
    for job in Job.objects.unfinished():
        if job.arguments.get("run") == run.pk:
            job.abandon()
    summary = Message("Deleted association run %(number)s", number=run.pk)
    audit.record(user, "association_run.delete", summary, before=run.settings.to_json())
    run.delete()


def _reused(fingerprint: str) -> AssociationRun | None:
    same = AssociationRun.objects.filter(fingerprint=fingerprint)
    same.update(used_at=timezone.now())
    return same.first()


def _store(run: AssociationRun, mined: "Mined", progress: Progress) -> None:
    from mining.associations.evidence import save_evidence

    run.itemsets, run.rule_count = mined.itemsets, len(mined.rules["number"])
    run.standings, run.found_items = dict(mined.standings), [list(item) for item in mined.items]
    with progress.publishing():
        run.save()
        insert_columns(AssociationRule, mined.rules | {"run": run.pk}, progress)
        summary = Message("Mined association run %(number)s", number=run.pk)
        audit.record(run.user, "association_run.create", summary, after=run.settings.to_json())
        # Last, so that a cancelled job leaves no file behind.
        run.evidence = save_evidence(mined.evidence)
        run.save(update_fields=["evidence"])
