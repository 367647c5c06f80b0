"""Filling the demo: simulated files go in as any upload would, and are then mined."""

from dataclasses import replace
from datetime import date

import pandas as pd
from django.core.files.base import ContentFile
from django.db import transaction
from django.utils import timezone, translation

from inspections.models import verdict_name
from inspections.uploads.importing import import_files
from mining.analysis.updating import analyse_fleet
from mining.associations.service import mine, site_thresholds
from mining.brakes.demo import load_demo_hoist
from mining.demo import layouts
from mining.demo.fleet import Fleet, simulate_fleet
from mining.demo.owner_files import works_tables
from mining.demo.signals import with_signals
from mining.demo.wording import Words
from mining.preprocessing.options import Level, Options
from mining.preprocessing.service import preprocess
from qizhongjixie.jobs.progress import Progress
from qizhongjixie.messages import Message

CRANES = 400
SEED = 1
REINSPECTED_AFTER = pd.Timedelta(days=20)
SIMULATED = Words("simulated", "模拟")
CHINESE_HEADINGS = {
    "report_no": "报告编号", "equipment_code": "设备代码", "owner": "使用单位", "maker": "制造单位",
    "equipment_type": "设备品种", "made_on": "制造日期", "date": "检验日期", "verdict": "检验结论",
    "deadline": "整改期限", "kind": "检验类别", "reinspection_result": "复检结果", "inspector": "检验员",
}  # fmt: skip
CHINESE_WORDS = {"periodic": "定期检验", "re-inspection": "复检", "rectified": "已整改"}


def demo_fleet(today: date, *, chinese: bool = False) -> Fleet:
    return with_signals(simulate_fleet(CRANES, SEED, until=today, chinese=chinese), SEED)


def load_demo(progress: Progress) -> None:
    today = timezone.localdate()
    fleet = demo_fleet(today, chinese=translation.get_language() == "zh-hans")
    table = pd.concat([_periodic(fleet, today), _reinspections(fleet, today)])
    tables = {str(year): _as_typed(rows, fleet) for year, rows in table.groupby(table["date"].dt.year)}
    files = [
        ContentFile(rows.to_csv(index=False).encode("utf-8-sig"), name=f"{SIMULATED.of(fleet)}-{name}.csv")
        for name, rows in (tables | works_tables(fleet, SEED, today)).items()
    ]
    # All or nothing, so that an interrupted start leaves no half demo behind.
    with transaction.atomic():
        progress.part(0, 1, Message("Simulating a fleet and mining it. The first time takes about a minute."))
        import_files(files)
        analyse_fleet()
        mine(preprocess(Options()), level=Level.ITEM, **site_thresholds()._asdict())
        load_demo_hoist(None)


def _as_typed(rows: pd.DataFrame, fleet: Fleet) -> pd.DataFrame:
    rows = rows.assign(verdict=rows["verdict"].map(verdict_name))
    return rows.replace(CHINESE_WORDS).rename(columns=CHINESE_HEADINGS) if fleet.chinese else rows


def _periodic(fleet: Fleet, today: date) -> pd.DataFrame:
    """Most owners report their minor defects put right by the deadline."""
    table = layouts.checklist(fleet).assign(kind="periodic")
    rectified = (table["verdict"] == "P1") & (table["deadline"] <= pd.Timestamp(today)) & (table.index % 9 > 0)
    return table.assign(reinspection_result=rectified.map({True: "rectified", False: ""}))


def _reinspections(fleet: Fleet, today: date) -> pd.DataFrame:
    """Clean re-inspections for most of the cranes that needed one."""
    again = fleet.inspections.assign(date=fleet.inspections["date"] + REINSPECTED_AFTER)
    skipped = again.index % again["verdict"].map({"fail": 2}).fillna(10) == 0
    chosen = again["verdict"].isin(["P2", "fail"]) & (again["date"] <= pd.Timestamp(today)) & ~skipped
    again = again.assign(report_no=again["report_no"] + "-R", verdict="pass", kind="re-inspection").drop(
        columns="deadline"
    )
    return layouts.checklist(replace(fleet, inspections=again, defects=fleet.defects & False))[chosen]
