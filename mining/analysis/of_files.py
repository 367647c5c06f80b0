"""The whole main job in one call: import, preprocess, mine and train."""

from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from django.core.files.base import File
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from inspections.catalogue.models import Phrase
from inspections.frames.columns import read_frame
from inspections.language.attributes import ATTRIBUTE_NAMES, ATTRIBUTES
from inspections.models import Cancellation, Finding, Inspection, Upload, verdict_name
from inspections.reader.answers import SheetAnswers
from inspections.reader.omissions import omissions
from inspections.reader.preview.summary import Preview
from inspections.records.families import INSPECTION, INSPECTION_KINDS, by_family
from inspections.uploads.command_summary import Stored
from inspections.uploads.importing import prepare_files, store_files
from inspections.uploads.storing.written import Written
from inspections.uploads.unregistered import unregistered_cranes
from mining.associations import service as associations
from mining.associations.models import AssociationRun
from mining.associations.sentences import trusted_sentences
from mining.preprocessing.models import Dataset
from mining.preprocessing.options import Kinds, Level, Options
from mining.preprocessing.presenting import boolean_rows
from mining.preprocessing.service import NothingLeft, preprocess
from mining.preprocessing.steps import Step
from mining.trees import service as trees
from mining.trees.models import TreeRun
from qizhongjixie.files.atomic import replacing
from qizhongjixie.files.exports import csv_chunks
from qizhongjixie.jobs.progress import Progress
from qizhongjixie.messages import Message, Refusal
from qizhongjixie.pages.numbers import count
from qizhongjixie.threads import in_background
from qizhongjixie.translations import say

MOST_LINES = 20


@dataclass(frozen=True)
class Analysis:
    """With nothing to mine there are no `rules`, and `dataset` is an unsaved one with figures of 0."""

    uploads: list[Upload]
    dataset: Dataset
    rules: AssociationRun | None
    tree: TreeRun | None
    why_no_tree: Message | None = None
    stored: Stored = field(default_factory=Stored)

    @property
    def families(self) -> dict[str, int]:
        return by_family(self.stored.kinds)

    def notes(self) -> Iterator[Message]:
        """What was left out or needs care, so that nothing disappears unreported."""
        for upload in self.uploads:
            yield from omissions(upload.name, Preview.from_json(upload.understanding.preview))
            if upload.duplicates:
                yield Message(
                    "Exact duplicates in %(file)s, counted once: %(count)s.", file=upload.name, count=upload.duplicates
                )
            if upload.changed:
                yield Message(
                    "Earlier records that %(file)s corrects: %(count)s.", file=upload.name, count=upload.changed
                )
            if cancelled := _count_records(_cancelled_by([upload])):
                yield Message("Earlier records that %(file)s cancels: %(count)s.", file=upload.name, count=cancelled)
        if unregistered := unregistered_cranes(self.uploads):
            yield Message(
                "Cranes that the register lacks: %(count)s. If it has them under other codes, merge the two on the "
                "site, under Cranes › Look-alike codes.",
                count=unregistered,
            )
        left_out = self.dataset.steps.get(Step.REINSPECTIONS, 0)
        other_kinds = self.dataset.steps.get(Step.OTHER_KINDS, 0)
        if self.dataset.settings.record_kind == Kinds.SELF_CHECK:
            yield Message("These figures are of self-checks, as the files have no statutory inspection.")
        if other_kinds and INSPECTION in self.families:
            yield Message("Records of another kind, stored but not counted: %(count)s.", count=other_kinds)
        accounted_for = self.dataset.inspections + left_out + other_kinds
        accounted_for += _count_records(_cancelled_by(self.uploads).filter(upload__in=self.uploads))
        if shared := sum(upload.inspection_count for upload in self.uploads) - accounted_for:
            yield Message("Records that another of these files has too, counted once: %(count)s.", count=shared)
        if left_out:
            yield Message(
                "Re-inspections, stored but not counted: %(count)s. --reinspections counts them.", count=left_out
            )
        if self.rules and self.dataset.unplaced_findings and self.rules.level == Level.ATTRIBUTE:
            yield Message(
                "Findings that have no attribute: %(count)s. --level item mines them under their own names.",
                count=self.dataset.unplaced_findings,
            )
        if self.why_no_tree:
            yield Message("No tree was trained. %(reason)s", reason=self.why_no_tree)

    def to_json(self) -> dict[str, Any]:
        dataset = self.dataset
        return {
            "inspections": dataset.inspections,
            "equipment": dataset.equipment,
            "first_date": dataset.first_date and dataset.first_date.isoformat(),
            "last_date": dataset.last_date and dataset.last_date.isoformat(),
            "verdicts": dict(dataset.verdicts),
            "defective": {key: dataset.defective[key] for key in ATTRIBUTES},
            "tested": {key: dataset.tested[key] for key in ATTRIBUTES},
            "reinspections_left_out": dataset.steps.get(Step.REINSPECTIONS, 0),
            "lists_only_defects": dataset.lists_only_defects,
            "record_kind": dataset.settings.record_kind or Kinds.STATUTORY.value,
            "other_kinds_left_out": dataset.steps.get(Step.OTHER_KINDS, 0),
            "cancelled": _count_records(_cancelled_by(self.uploads)),
            "itemsets": self.rules.itemsets if self.rules else 0,
            "rules": associations.rules_as_json(self.rules) if self.rules else [],
            "tree_rules": trees.rules_as_json(self.tree) if self.tree else [],
            "unresolved": self._unresolved(),
            **self.stored.to_json(),
        }

    def lines(self) -> Iterator[str]:
        dataset = self.dataset
        yield from self.stored.lines()
        if self.families and INSPECTION not in self.families:
            return
        yield _("Inspections: %(total)s") % {"total": count(dataset.inspections)}
        if not self.rules:
            yield _("The records are stored, and there is nothing in them to mine.")
            return
        if dataset.first_date:
            yield _("Period") + f": {dataset.first_date} – {dataset.last_date}"
        yield from (f"  {verdict_name(verdict)}: {count(rows)}" for verdict, rows in dataset.verdicts[:MOST_LINES])
        yield "\n" + _("Inspections with a defect, of those where the attribute applied and was tested:")
        for key, name in ATTRIBUTE_NAMES.items():
            yield f"  {say(name)}: {count(dataset.defective[key])} / {count(dataset.tested[key])}"
        trusted = trusted_sentences(self.rules)
        yield "\n" + _("Association rules: %(all)s. Those that can be trusted: %(trusted)s.") % {
            "all": count(self.rules.rule_count),
            "trusted": count(len(trusted)),
        }
        yield from (f"  {sentence.text}" for sentence in trusted[:MOST_LINES])
        if self.tree:
            yield "\n" + _("Decision rules: %(all)s.") % {"all": count(self.tree.rules.count())}
        yield "\n" + _("Add --json for every rule, or run `qizhongjixie serve` to browse them.")

    def write_boolean_table(self, path: Path) -> None:
        rows = (row[:-1] for row in boolean_rows(self.dataset, ["report_no"])) if self.dataset.pk else iter(())
        with replacing(path) as file:
            file.writelines(chunk.encode() for chunk in csv_chunks(["report_no", *ATTRIBUTES], rows))

    def _unresolved(self) -> list[str]:
        if not self.dataset.unplaced_findings:
            return []
        # Not by a join with the dataset's rows, which have no index by inspection: MySQL can take minutes over it.
        unplaced = Phrase.objects.filter(attribute="", is_defect=True)
        found = read_frame(Finding.objects.filter(phrase__in=unplaced), ["inspection", "phrase"])
        ids = set(found.loc[found["inspection"].isin(self.dataset.tables().inspection_ids), "phrase"])
        return sorted({str(phrase) for phrase in unplaced if phrase.pk in ids})


def analyse(
    files: Sequence[File],
    answers: SheetAnswers,
    level: str,
    reinspections: bool,
    progress: Progress,
    *,
    min_support: float,
    min_confidence: float,
) -> Analysis:
    ready, written = prepare_files(files, answers, None, progress), Written()
    has_inspections = any(kind in INSPECTION_KINDS for file in ready for kind in file.prepared.preview.record_kinds)
    # Storing mostly waits for the database, and the engine takes half a second to load.
    with in_background(_load_the_engine) if has_inspections else nullcontext():
        uploads = list(dict.fromkeys(store_files(ready, None, progress, written)))
        del ready
        options = Options(uploads=sorted(upload.pk for upload in uploads), reinspections=reinspections)
        stored = Stored.of(uploads)
        if INSPECTION not in by_family(stored.kinds):
            steps = {Step.OTHER_KINDS: sum(stored.kinds.values())}
            return Analysis(uploads, _empty_dataset(options, steps), None, None, stored=stored)
        try:
            dataset = preprocess(options, progress=progress, records=written.records(options.uploads))
        except NothingLeft as nothing:
            return Analysis(uploads, _empty_dataset(options, nothing.steps), None, None, stored=stored)
    rules = associations.mine(
        dataset, level=level, min_support=min_support, min_confidence=min_confidence, progress=progress
    )
    try:
        return Analysis(uploads, dataset, rules, trees.train(dataset, level=level, progress=progress), stored=stored)
    except Refusal as refusal:
        return Analysis(uploads, dataset, rules, None, refusal.message, stored)


def _cancelled_by(uploads: list[Upload]) -> QuerySet[Inspection]:
    """The versions of the stored records that these files cancel, unless a later file has brought them back."""
    marked = Cancellation.objects.filter(upload__in=uploads).values("identity")
    versions = Inspection.objects.filter(identity__in=marked, upload__status=Upload.Status.IMPORTED)
    return versions.exclude(identity__in=versions.filter(is_current=True).values("identity"))


def _count_records(versions: QuerySet[Inspection]) -> int:
    return versions.values("identity").distinct().count()


def _empty_dataset(options: Options, steps: dict[Step, int]) -> Dataset:
    none = dict.fromkeys(ATTRIBUTES, 0)
    counts = dict.fromkeys(("inspections", "equipment", "unplaced_findings"), 0)
    return Dataset(
        options=options.to_json(),
        steps=steps,
        verdicts=[],
        defective=none,
        tested=none,
        lists_only_defects=False,
        **counts,
    )


def _load_the_engine() -> None:
    from mining.engine import fp_growth, trees
    from mining.engine.trust import judging

    fp_growth(np.ones((1, 1), dtype=bool), min_support=1)
    judging.warm_up()
    trees.warm_up()
