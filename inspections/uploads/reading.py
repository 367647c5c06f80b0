"""Reads an upload's file, using its answers, its sender's remembered answers and the site's catalogue."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

from inspections.catalogue.store import current_catalogue, current_matcher
from inspections.groups.headings import NotKept, with_grouping
from inspections.groups.models import MOST_GROUPINGS
from inspections.groups.names import INSPECTOR
from inspections.models import Upload
from inspections.reader.answers import SheetAnswers
from inspections.reader.fields import GROUP
from inspections.reader.preview.drawn_sheet import DrawnSheet
from inspections.reader.preview.summary import Preview
from inspections.reader.reading import read_records
from inspections.tabular.limits import Undecodable
from inspections.tabular.questions import Place
from inspections.tabular.text import shortened, spaceless
from inspections.uploads import memory
from inspections.uploads.storing.keyed import Keyed
from inspections.uploads.storing.plan import Plan, plan_import
from inspections.uploads.storing.questions import ask_about
from inspections.uploads.wrong_page import screen
from qizhongjixie.jobs.progress import Progress
from qizhongjixie.messages import Message

MOST_ROWS_NAMED = 10


@dataclass(frozen=True)
class ReadFile:
    """`keyed` is None while the preview has a question or a problem, and only a draft has a `plan`.

    The rest is as in `Reading`.
    """

    preview: Preview
    keyed: Keyed | None = None
    unfitting: dict[tuple[str, str], Message] = field(default_factory=dict)
    drawn: Callable[..., list[DrawnSheet]] = lambda *_: []
    plan: Plan | None = None

    @property
    def reading_key(self) -> int | None:
        return self.keyed.reading_key if self.keyed else None


def read_upload(upload: Upload, content: bytes, progress: Progress, *, one_of_several: bool = False) -> ReadFile:
    try:
        reading = read_records(
            upload.name,
            content,
            SheetAnswers.from_json(upload.answers),
            matcher=current_matcher(),
            remembered=partial(memory.recall, upload),
            progress=progress.part(0, 1, Message("Reading %(file)s", file=upload.name)),
            one_of_several=one_of_several,
            screen=screen,
        )
    except Undecodable as refusal:
        # Another encoding may fit, so ask instead of refusing the file.
        preview = Preview()
        preview.obstacles.ask_one_of("encoding", refusal.message, [Place("")])
        return ReadFile(preview)
    if all(all(part.plan.kind_words.values()) for part in reading.outcome.parts):
        reading.preview.record_kinds = sorted(reading.outcome.records.inspections["record_kind"].unique().tolist())
    keyed = Keyed.of(reading.records, current_catalogue()) if reading.records else None
    try:
        plan = plan_import(keyed, upload) if keyed and upload.status == Upload.Status.DRAFT else None
    except NotKept as refusal:
        reading.preview.obstacles.object(
            Place(upload.name), refusal.message, _ignoring(refusal.heading, reading.preview)
        )
        keyed = plan = None
    if plan:
        _say_what_is_not_kept(plan, reading.preview)
        _say_what_is_renamed(plan, reading.preview)
    if plan and plan.doubts:
        ask_about(plan.doubts, reading.preview.obstacles)
        keyed = plan = None
    if plan and plan.lookalikes:
        reading.preview.notes.append(_about_lookalikes(plan))
    return ReadFile(reading.preview, keyed, reading.unfitting, reading.drawn, plan)


def _ignoring(heading: str, preview: Preview) -> SheetAnswers:
    columns = (each for table in preview.tables for each in table.columns if each.field in (GROUP, "location"))
    keys = (each.key for each in columns if spaceless(shortened(heading, 50).rstrip("…")) in spaceless(each.key))
    return SheetAnswers(columns={min(keys, key=len, default=heading): "ignore"})


def _say_what_is_not_kept(plan: Plan, preview: Preview) -> None:
    stopped = [each for column in plan.groups.columns if not column.grouping.is_used for each in column.headings]
    if INSPECTOR in stopped:
        stopped.remove(INSPECTOR)
        stopped += dict.fromkeys(
            each.heading for table in preview.tables for each in table.columns if each.field == INSPECTOR
        )
    if stopped:
        text = Message("Not used, as an administrator has stopped these groupings: %(headings)s.", headings=stopped)
        preview.notes.append(text)
    if crowded := plan.groups.without_room:
        preview.notes.append(
            Message(
                "Not kept, as a site keeps at most %(most)s groupings: %(headings)s.",
                most=MOST_GROUPINGS,
                headings=crowded,
            )
        )
    preview.kept_columns = [heading for heading in preview.kept_columns if heading not in (*stopped, *crowded)]


def _say_what_is_renamed(plan: Plan, preview: Preview) -> None:
    shown = {
        heading: with_grouping(heading, column.grouping.name)
        for column in plan.groups.columns
        for heading in column.headings
        if column.aliases and heading != column.grouping.name
    }
    preview.kept_columns = [shown.get(heading, heading) for heading in preview.kept_columns]


def _about_lookalikes(plan: Plan) -> Message:
    return Message(
        "Breakdowns with the crane, day and part of a stored one, and no time to tell them apart: %(count)s (rows "
        "%(rows)s). Both will count. If a row only corrects the stored one, withdraw that one.",
        count=len(plan.lookalikes),
        rows=plan.keyed.records.inspections["row"].iloc[plan.lookalikes[:MOST_ROWS_NAMED]].tolist(),
    )
