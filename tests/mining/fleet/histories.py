"""Random histories of all kinds of record, and a slow, obvious model of what they prove."""

from dataclasses import dataclass
from datetime import date, timedelta

WORDS = {"components": "钢丝绳断丝", "safety_devices": "急停开关失效", "track": "轨道压板松动"}
STATUTORY, AGAIN, SELF_CHECK, BREAKDOWN = "定期检验", "复检", "日管控", "故障记录"
UNKNOWN = "Put aside till Tuesday"
SOUND, FAULTY, SKIPPED = "√", "×", "未检测"
# A list of findings may also say of a part that it is sound, that it was not inspected, or that its twin is sound.
PRAISED, NOTED, TWIN = "{}完好", "{}未检", "左侧{}完好"
PARTS = {"components": "钢丝绳", "safety_devices": "急停开关", "track": "轨道压板"}


@dataclass
class Record:
    """`marks` has one for each of WORDS. Where passes are inferred, the file only lists the faulty ones."""

    crane: str
    day: date
    kind: str
    verdict: str
    marks: dict
    is_inferred: bool
    deadline: date | None
    next_due: date | None
    was_in_vain: bool

    @property
    def text(self):
        if self.was_in_vain:
            return "因设备停用，未能检验" * self.is_inferred
        said = [mark.format(PARTS[name]) for name, mark in self.marks.items() if mark in (PRAISED, NOTED, TWIN)]
        return "；".join([*map(WORDS.get, self.faults), *said])

    @property
    def number(self):
        return f"{self.crane}-{self.day}"

    @property
    def faults(self):
        return [attribute for attribute, mark in self.marks.items() if mark == FAULTY]

    @property
    def is_statutory(self):
        return self.kind in (STATUTORY, AGAIN)


def random_history(chance, crane):
    day = date(2015, 1, 1)
    for _ in range(chance.randint(1, 8)):
        day += timedelta(days=chance.randint(1, 400))
        is_inferred, was_in_vain = chance.random() < 0.5, chance.random() < 0.1
        marks = [SOUND, SOUND, FAULTY] + ([FAULTY, PRAISED, NOTED, TWIN] if is_inferred else [SKIPPED])
        if was_in_vain:
            marks = [SOUND if is_inferred else SKIPPED]
        yield Record(
            crane,
            day,
            kind=chance.choice([STATUTORY, STATUTORY, AGAIN, SELF_CHECK, SELF_CHECK, BREAKDOWN]),
            verdict=chance.choice(["合格", "合格", "限期整改", "不合格", UNKNOWN, ""]),
            marks={attribute: chance.choice(marks) for attribute in WORDS},
            is_inferred=is_inferred,
            deadline=chance.choice([None, day + timedelta(days=30)]),
            next_due=chance.choice([None, None, day + timedelta(days=200)]),
            was_in_vain=was_in_vain,
        )


def open_defects(history, closures):
    """(attribute, since, deadline) of each. `closures` has the day for a report's number and an attribute."""
    for attribute in WORDS:
        spells = []
        for record in history:
            if record.kind == BREAKDOWN:
                continue
            within_reach = [spell for spell in spells if record.is_statutory or not spell[-1].is_statutory]
            if attribute in record.faults:
                spells = [spell for spell in spells if spell not in within_reach]
                spells.append(sorted([record, *(r for spell in within_reach for r in spell)], key=lambda r: r.day))
            elif _shows_sound(record, attribute):
                spells = [spell for spell in spells if spell not in within_reach]
        for spell in spells:
            closed_on = [closures[each.number, attribute] for each in spell if (each.number, attribute) in closures]
            if (spell[-1].number, attribute) not in closures and not any(day > spell[-1].day for day in closed_on):
                deadlines = [None, *(each.deadline for each in spell if each.deadline)]
                yield attribute, spell[0].day, deadlines[-1]


def _shows_sound(record, attribute):
    if record.was_in_vain or (record.verdict in ("限期整改", "不合格") and not record.faults):
        return False
    mark = record.marks[attribute]
    return mark == PRAISED or (mark in (SOUND, TWIN) and (record.verdict == "合格" or not record.is_inferred))


def has_failed(history):
    counted = [each for each in history if not each.was_in_vain or each.verdict == "不合格"]
    verdicts = [each.verdict for each in counted if each.is_statutory and each.verdict not in ("", UNKNOWN)]
    return verdicts[-1:] == ["不合格"]


def due_month(history):
    """Of a crane that is inspected every twelve months, as a number of months."""
    due, is_stated = None, False
    for record in history:
        month = month_of(record.day)
        if record.was_in_vain:
            is_stated &= record.kind != STATUTORY
            continue
        if record.kind == STATUTORY:
            due, is_stated = min(due or month, month), False
            while due <= month:
                due += 12
        if record.is_statutory and record.next_due and not is_stated:
            due, is_stated = month_of(record.next_due), True
    return due


def month_of(day):
    return day and day.year * 12 + day.month
