"""Random changes of every kind to a small fleet, and all that catching up must have in common with a full refresh."""

from collections import Counter
from contextlib import suppress
from datetime import date, timedelta
from itertools import count
from random import Random

from django.db import transaction

from inspections.catalogue.models import Phrase
from inspections.catalogue.review import decisions as settling
from inspections.current_versions import uploads_in_use
from inspections.groups.models import Grouping
from inspections.language.attributes import ATTRIBUTES
from inspections.measurements.editing import set_series_limit, stamp
from inspections.measurements.limits import series_limits, setting_of
from inspections.measurements.models import Measurement
from inspections.measurements.terms import Setting
from inspections.models import Equipment, Inspection, Upload, Withdrawal
from inspections.uploads.entry.form import EntryForm
from inspections.uploads.entry.saving import enter
from inspections.uploads.storing import versions, withdrawing
from inspections.uploads.storing.questions import NewQuestion
from mining.fleet import decisions
from mining.fleet.models import CraneState, FleetState, OpenDefect
from mining.fleet.rates.table import current_table, self_check_table
from mining.fleet.refresh.full import refresh_fleet
from mining.wear.models import WearLine
from qizhongjixie.messages import Refusal
from tests.inspections.uploads.storing import built
from tests.mining.fleet.fleet import ROPE, STOP, visit, written
from tests.mining.wear.measuring import measure, value
from tests.support import import_rows

FINDINGS = ("", "", STOP, ROPE, "吊钩防脱装置缺失", "制动器未检", "frobnicator wobbles", "gizmo rattles")
ITEMS = ("钢丝绳", "吊钩", "制动器", "急停开关")
FITTED = {"risk", "reasons", "check_first", "watched_until", "breakdown_risk"}


def typed(user, original=None, **fields):
    """An inspection entered by hand, or a correction of `original`."""
    start = EntryForm(None, original).initial if original else dict.fromkeys(ATTRIBUTES, "P")
    data = {name: each for name, each in start.items() if each is not None} | fields
    form = EntryForm(data | {"date_is_right": True, "is_separate": True}, original)
    return enter(form, user) if form.is_valid() else None


class Changer:
    """Each method in `STEPS` makes one change, or finds nothing to change."""

    STEPS = (
        *("enter", "correct", "move", "write", "tick", "fill_form", "self_check", "repeat", "revise", "lose_crane"),
        *("withdraw", "restore", "withdraw_upload", "restore_upload", "break_down", "measure", "set_limit"),
        *("register", "answer", "merge", "unmerge", "close"),
    )

    def __init__(self, seed, user):
        self.random, self.user, self.numbers, self.written = Random(seed), user, count(), []

    def start(self):
        self.write(25)
        for step in (self.tick, self.fill_form, self.self_check, self.measure, self.break_down):
            step()

    def steps(self):
        """Every kind once, in a random order."""
        for name in self.random.sample(self.STEPS, len(self.STEPS)):
            with suppress(Refusal, NewQuestion), transaction.atomic():
                getattr(self, name)()
            yield name

    def code(self):
        return f"C{self.random.randrange(14)}"

    def day(self):
        return str(date(2022, 1, 1) + timedelta(days=self.random.randrange(900)))

    def row(self, **fields):
        pick = self.random.choice
        details = {"owner": pick(["Acme", "Port", "", f"New {next(self.numbers)}"]), "区县": pick(["东区", "西区", ""])}
        details |= {
            "equipment_type": pick(["塔式起重机", "桥式起重机"]),
            "made_on": pick(["2010-01-01", "2023-01-01", ""]),
        }
        details |= {"report_no": f"N{next(self.numbers)}", "kind": pick(["定期检验"] * 4 + ["复检"])}
        return written(self.code(), self.day(), pick(FINDINGS)) | details | fields

    def upload(self, rows):
        import_rows(rows, name=f"{next(self.numbers)}.csv", odd_dates="keep")

    def one_of(self, rows):
        if not (ids := list(rows.order_by("pk").values_list("pk", flat=True))):
            raise Refusal(None)
        return rows.get(pk=self.random.choice(ids))

    def inspection(self):
        return self.one_of(Inspection.objects.current().filter(record_kind="statutory"))

    def enter(self):
        assert typed(
            self.user, equipment_code=self.code(), date=self.day(), other_findings=self.random.choice(FINDINGS)
        )

    def correct(self):
        typed(self.user, self.inspection(), other_findings=self.random.choice(FINDINGS), owner="Port")

    def move(self):
        typed(self.user, self.inspection(), equipment_code=self.code(), date=self.day())

    def write(self, rows=3):
        self.written += (new := [self.row() for _ in range(rows)] + [self.row(finding="", verdict="pass")])
        self.upload(new)

    def tick(self):
        self.upload([visit(self.code(), self.day(), *self.random.sample(ATTRIBUTES, size)) for size in (0, 1, 2)])

    def fill_form(self):
        head = {"报告编号": f"N{next(self.numbers)}", "设备代码": self.code(), "检验日期": self.day()}
        results = (self.random.choice(["合格", "合格", "不合格"]) for _ in ITEMS)
        self.upload([head | {"检验项目": item, "检验结果": next(results)} for item in self.random.sample(ITEMS, 3)])

    def self_check(self):
        code = self.code()
        self.upload([self.row(equipment_code=code, kind="月度自检", finding=each) for each in ("", ROPE, "")])

    def repeat(self):
        self.upload([self.random.choice(self.written) | {"区县": "南区"}])

    def revise(self):
        self.upload([row | {"finding": ROPE, "verdict": "P2"} for row in self.random.sample(self.written, 1)])

    def lose_crane(self):
        self.upload([self.row(equipment_code="", finding=STOP, verdict="P1"), self.row(finding="")])

    def withdraw(self):
        withdrawing.withdraw_inspection(self.one_of(Inspection.objects.current()), self.user)

    def restore(self):
        withdrawing.restore_inspection(self.one_of(Withdrawal.objects.all()).inspection, self.user)

    def withdraw_upload(self):
        versions.withdraw(self.one_of(uploads_in_use()), self.user)

    def restore_upload(self):
        versions.restore(self.one_of(Upload.objects.filter(status=Upload.Status.WITHDRAWN)), self.user)

    def break_down(self):
        built.store(built.stop(equipment_code=self.code(), date=self.day()))

    def measure(self):
        code = self.code()
        measure(*(value(self.day(), round(self.random.uniform(18.7, 20), 2), crane=code) for _ in range(3)))

    def set_limit(self):
        part = self.one_of(Measurement.objects.filter(inspection__is_current=True))
        crane = part.inspection.equipment.merged_into_id or part.inspection.equipment_id
        seen = stamp(setting_of(series_limits(crane).get((crane, part.subject))))
        set_series_limit(crane, part, Setting(limit=self.random.choice([18.0, 19.8])), self.user, seen)

    def register(self):
        gone = self.random.random() < 0.3
        built.store(built.listed(self.code(), maker="Maker", is_out_of_use=gone, made_on="2015-01-01"))

    def answer(self):
        phrase = self.one_of(Phrase.objects.filter(text__in=FINDINGS[-2:]))
        settling.settle(phrase, self.random.choice(["emergency_stop", settling.NO_DEFECT]), self.user)

    def merge(self):
        cranes = Equipment.objects.filter(merged_into=None)
        decisions.merge_pairs([(self.one_of(cranes), self.one_of(cranes))], self.user)

    def unmerge(self):
        decisions.unmerge_crane(self.one_of(Equipment.objects.exclude(merged_into=None)), self.user)

    def close(self):
        defect = self.one_of(OpenDefect.objects.all())
        decisions.close_defect(defect.inspection, defect.phrase, self.user, closed_on=date(2025, 1, 1), person="Li")


def lists():
    def rows(model, without):
        fields = [field.attname for field in model._meta.concrete_fields if field.attname not in without]
        return Counter(tuple(zip(fields, row, strict=True)) for row in model.objects.values_list(*fields))

    stored = {"cranes": rows(CraneState, FITTED), "defects": rows(OpenDefect, {"id"}), "wear": rows(WearLine, ())}
    return stored | {"counts": FleetState.now().counts}


def figures():
    """An item that nothing has found or lists may linger in a patched table, so only the others are given."""
    found = {"coverage": FleetState.now().coverage, "kept": list(Grouping.objects.kept())}
    for name, table in (("table", current_table()), ("self-checks", self_check_table())):
        ids = table.rows["id"].to_numpy()
        rows = table.rows.assign(file_number=table.rows.groupby("file_number")["id"].transform("min"))
        found[name] = rows.join(table.groups.add_prefix("by ")).astype(str).set_index("id").to_dict("index")
        assert rows["date"].dropna().is_monotonic_increasing
        found[name, "listed"] = [
            item for item, is_listed in zip(table.items, table.is_listed, strict=True) if is_listed
        ]
        counts = table.item_counts(table.in_group({}))
        keys = [item.key for item, times in zip(table.items, counts["found"] + table.is_listed, strict=True) if times]
        for key in (None, *ATTRIBUTES, *keys):
            found[name, key] = [set(ids[mask].tolist()) for mask in table.outcome(key)]
    return found


def after_a_full_refresh(*looks):
    """What each would give. The stored figures stay as they are."""
    with transaction.atomic():
        FleetState.objects.update(version=0, modelled_version=0)
        refresh_fleet()
        seen = [look() for look in looks]
        transaction.set_rollback(True)
    return seen
