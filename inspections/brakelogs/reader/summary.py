"""The result of reading a log: its columns, and its readings or questions."""

from dataclasses import dataclass, field

from inspections.brakelogs.reader.answers import SUMMARY, LogAnswers
from inspections.brakelogs.reader.columns import LogColumn
from inspections.brakelogs.reader.headings import LABEL
from inspections.brakelogs.readings import Readings
from inspections.tabular.questions import Obstacles
from qizhongjixie.messages import Message, Refusal


@dataclass
class ParsedLog:
    """`readings` is None while there are obstacles."""

    given: LogAnswers
    obstacles: Obstacles[LogAnswers]
    remembered: LogAnswers = field(default_factory=LogAnswers)  # reused from an earlier file
    columns: list[LogColumn] = field(default_factory=list)  # the file's own, then a tall file's tags
    size: int = 0
    readings: Readings | None = None
    notes: list[Message] = field(default_factory=list)
    sheets: list[str] = field(default_factory=list)
    sheet: str = ""  # the one that was read
    encoding: str = ""

    def settled(self) -> Readings:
        """The readings. Raises `Refusal` with the first question or problem, if there is one."""
        if self.readings is None:
            raise Refusal(self.obstacles.for_a_page())
        return self.readings

    def named(self, *meanings: str) -> list[LogColumn]:
        return [column for column in self.columns if column.meaning in meanings]

    @property
    def answers(self) -> LogAnswers:
        return self.remembered | self.given

    @property
    def summaries(self) -> bool:
        return self.answers.row_kind == SUMMARY

    @property
    def label(self) -> str:
        return next((column.name for column in self.named(LABEL)), "")
