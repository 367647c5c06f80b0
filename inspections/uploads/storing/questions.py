"""The question whether a row corrects the stored inspection that has its report number."""

import pandas as pd

from inspections.language.record_kinds import RECORD_KIND_NAMES
from inspections.models import Inspection
from inspections.reader.answers import REPORT_NAMES, SheetAnswers
from inspections.tabular.questions import Choice, Obstacles, Place
from inspections.uploads.storing.recognising import Doubt
from inspections.uploads.storing.report_numbers import CODES
from qizhongjixie.messages import Message, Refusal

MOST_ASKED = 20


class NewQuestion(Refusal):
    """Raised when records stored since the file was read raise a new question about it."""

    def __init__(self, doubts: list[Doubt]) -> None:
        self.doubts, self.obstacles = doubts, Obstacles(SheetAnswers)
        ask_about(doubts, self.obstacles)
        super().__init__(self.obstacles.for_a_page())


def ask_about(doubts: list[Doubt], obstacles: Obstacles[SheetAnswers]) -> None:
    """The first question can be answered for all of them."""
    asked = doubts[:MOST_ASKED]
    stored = Inspection.objects.select_related("upload").in_bulk([doubt.stored_id for doubt in asked])
    for doubt in asked:
        row = doubt.rows.iloc[doubt.position]
        number, labels = row["report_no"], dict(REPORT_NAMES)
        if doubt.is_cancelled:
            labels["same"] = Message("The same inspection: withdraw it")
        choices = [Choice(label, SheetAnswers(reports={number: choice})) for choice, label in labels.items()]
        if doubt is doubts[0] and len(doubts) > 1:
            choices += _for_all(len(doubts))
        text = _question(row, stored[doubt.stored_id], is_cancelled=doubt.is_cancelled)
        obstacles.ask(f"reports:{number}", text, choices, [Place(row["file"], row["sheet"], int(row["row"]))])


def _for_all(count: int) -> list[Choice[SheetAnswers]]:
    same = Message("All %(count)s such rows are the stored inspections", count=count)
    separate = Message("All %(count)s such rows are other inspections", count=count)
    return [Choice(same, SheetAnswers(all_reports="same")), Choice(separate, SheetAnswers(all_reports="separate"))]


def _question(row: pd.Series, stored: Inspection, *, is_cancelled: bool) -> Message:
    day = None if pd.isna(row["date"]) else row["date"].date()
    was = _naming(stored.owner, [getattr(stored, name) for name in CODES], stored.date)
    now = _naming(row["owner"], row[CODES].tolist(), day)
    if stored.record_kind != row["record_kind"]:
        was.append(RECORD_KIND_NAMES[stored.record_kind])
        now.append(RECORD_KIND_NAMES[row["record_kind"]])
    values = {"report": row["report_no"], "was": was or "—", "file": stored.upload.name, "now": now or "—"}
    if is_cancelled:
        return Message(
            "Report %(report)s (%(now)s) is marked as cancelled. A report with that number is stored from %(file)s "
            "(%(was)s). Is it the same inspection?",
            **values,
        )
    return Message(
        "Report %(report)s is stored already, from %(file)s (%(was)s). This file has that number with other details "
        "(%(now)s). Is it the same inspection?",
        **values,
    )


def _naming(owner: str, codes: list[str], day: object) -> list[str | Message]:
    return [str(part) for part in (owner, next(filter(None, codes), ""), day) if part]
