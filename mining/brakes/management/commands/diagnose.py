import json
from argparse import ArgumentParser
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from django.conf import settings
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from inspections.brakelogs.models import LONGEST_NAME, Hoist, LogUpload, digest
from inspections.brakelogs.reader.answers import KEEP, LogAnswers
from inspections.brakelogs.reader.headings import OTHER_LABEL
from inspections.tabular.limits import LARGEST_LOG, read_input
from inspections.tabular.text import shortened, spaceless
from mining.brakes.decisions import activate
from mining.brakes.diagnosis.faults import usual_normal_labels
from mining.brakes.diagnosis.states import STATUSES
from mining.brakes.models import BrakeModel, active_model, model_json, model_name, rulebook_of
from mining.brakes.training.options import METHODS, PretreatOptions, TrainOptions
from qizhongjixie.files.storage import storable_name
from qizhongjixie.management.base import SiteCommand
from qizhongjixie.messages import Message, Refusal
from qizhongjixie.pages.numbers import count, percent
from qizhongjixie.translations import say

if TYPE_CHECKING:
    from inspections.brakelogs.reader.memory import Memory
    from inspections.brakelogs.reader.summary import ParsedLog
    from mining.brakes.diagnosis.wording import Outcomes

READINGS_LISTED = 30


class Source(NamedTuple):
    name: str
    content: bytes
    found: "ParsedLog"


class Command(SiteCommand):
    help = gettext_lazy("Diagnose a mine hoist's brake log, and store it as the pages would.")

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE", help=_("the log to diagnose"))
        parser.add_argument(
            "--train", type=Path, metavar="LABELLED_FILE", help=_("train a model on this log, and use it")
        )
        parser.add_argument("--json", action="store_true", help=_("print the model and every reading as JSON"))
        parser.add_argument("--hoist", default="", help=_("store under this hoist, and use its model and limits"))
        parser.add_argument(
            "--normal", action="append", default=[], metavar="LABEL", help=_("a label that is no fault")
        )
        parser.add_argument("--method", choices=list(METHODS), default="tuned", help=_("which tree --train keeps"))
        LogAnswers.add_arguments(parser, say)

    def handle(self, *args: Any, **options: Any) -> None:
        from inspections.brakelogs.known_tags import remembered_tags
        from inspections.brakelogs.reader.columns import check_answered
        from inspections.brakelogs.reader.memory import NO_MEMORY
        from mining.brakes.diagnosing import diagnose_again

        answers, name = LogAnswers.from_options(options), options["hoist"].strip()[:LONGEST_NAME]
        existing = Hoist.objects.named(name).first()
        known, tags = (existing.channels(), remembered_tags(existing)) if existing else ([], NO_MEMORY)
        # A model judges whatever channels it is trained on, so none of them need be a known one.
        training = options["train"] and self._read(options["train"], answers | LogAnswers(others=KEEP), known, tags)
        known += training.found.settled().channels if training else []
        source = self._read(options["file"], answers, known, tags)
        check_answered(answers, [*source.found.columns, *(training.found.columns if training else [])])
        lesson = (
            TrainOptions(_normal_labels(training, options["normal"]), method=options["method"]) if training else None
        )

        # Without a hoist's name, what is printed must not depend on earlier runs: each model gets a hoist of its own.
        name = name or _hoist_name(training, lesson)
        hoist = Hoist.objects.get_or_create(key=Hoist.key_for(name), defaults={"name": name})[0]
        if training and lesson:
            activate(hoist, self._train(hoist, training, lesson), None)
            diagnose_again(hoist)
        outcomes = self._import(hoist, source)[1]
        (self._print_json if options["json"] else self._print_text)(active_model(hoist), outcomes)

    def _read(self, path: Path, answers: LogAnswers, known: list[str], tags: "Memory") -> Source:
        from inspections.brakelogs.reader.reading import read_log

        name, content = storable_name(path.name), read_input(path, LARGEST_LOG)
        found = read_log(name, content, answers, settings.TIME_ZONE, known, tags=tags)
        if found.obstacles:
            raise Refusal(found.obstacles.for_a_command())
        for note in found.notes:
            self.tell(Message("%(file)s: %(problem)s", file=name, problem=note))
        return Source(name, content, found)

    def _import(self, hoist: Hoist, source: Source) -> tuple[Any, "Outcomes"]:
        from mining.brakes.importing import import_log

        return import_log(LogUpload(hoist=hoist, name=source.name), source.found, None, content=source.content)

    def _train(self, hoist: Hoist, source: Source, options: TrainOptions) -> BrakeModel:
        from mining.brakes.training.pretreating import pretreat
        from mining.brakes.training.versions import train

        log = self._import(hoist, source)[0]
        model = train(pretreat(hoist, PretreatOptions([log.pk]), None), options, None, self.progress())
        if not options.normal_labels:
            self.tell(Message("No label is known to mean normal, so no status is normal. Name one with --normal."))
        if model.is_weak:
            self.tell(Message("This model has not proved itself on held-out readings. Do not rely on it."))
        return model

    def _print_json(self, model: BrakeModel | None, outcomes: "Outcomes") -> None:
        from mining.brakes.diagnosis.printing import readings_json

        self.stdout.write(f'{{"model": {json.dumps(model_json(model))}, "readings": ', ending="")
        for piece in readings_json(outcomes):
            self.stdout.write(piece, ending="")
        self.stdout.write("}")

    def _print_text(self, model: BrakeModel | None, outcomes: "Outcomes") -> None:
        self.stdout.write(say(model_name(model)))
        if model:
            self.stdout.write(say(Message("Right on held-out readings: %(share)s", share=percent(model.accuracy, 1))))
        for number, rule in enumerate(rulebook_of(model).rules, 1):
            self.stdout.write(f"{number:4}. {say(rule.describe())} -> {rule.label}")
        counts = outcomes.counts()
        self.stdout.write("\n" + ", ".join(f"{say(name)}: {count(counts[key])}" for key, name in STATUSES.items()))
        worst_first = (-outcomes.verdicts.overall.view("i1")).argsort(kind="stable")[:READINGS_LISTED]
        for each in sorted(outcomes.describe(worst_first), key=lambda each: each.row):
            said = [Message("Row %(row)s", row=each.row), each.worst.status_name, *each.details()]
            self.stdout.write("  ".join(map(say, said)))
        if len(outcomes.readings) > READINGS_LISTED:
            self.tell(Message("These are the %(count)s worst readings. --json gives all.", count=READINGS_LISTED))


def _normal_labels(source: Source, named: list[str]) -> list[str]:
    if not source.found.label:
        raise Refusal(
            Message(
                'Which column of %(file)s is the label? Say so with --column "HEADING=label". It may be: %(columns)s.',
                file=source.name,
                columns=[column.name for column in source.found.named(OTHER_LABEL) or source.found.columns],
            )
        )
    labels = {spaceless(name): name for name in source.found.settled().labels[source.found.label].names}
    for label in named:
        if spaceless(label) not in labels:
            raise Refusal(Message("No label is “%(text)s”. There are: %(all)s.", text=label, all=[*labels.values()]))
    return [labels[spaceless(label)] for label in named] or usual_normal_labels([*labels.values()])


def _hoist_name(training: Source | None, options: TrainOptions | None) -> str:
    if training is None:
        return "qizhongjixie diagnose"
    lesson = digest(training.found.settled().fingerprint(), training.found.label, options)
    return f"{shortened(training.name)} ({lesson[:8]})"
