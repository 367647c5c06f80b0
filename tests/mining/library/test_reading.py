import random
import warnings
from datetime import date

import pandas as pd
import pytest
from django.utils import translation

from inspections.items import attribute_item
from inspections.language.attributes import ATTRIBUTE_NAMES, VERDICT_NAMES
from mining.demo import layouts
from mining.demo.fleet import simulate_fleet
from mining.library import TunedTreeClassifier, Unanswered, derive_rules, fp_growth, read_inspections
from qizhongjixie.translations import say
from tests.inspections.uploads.logs import LOG, REGISTER, ROPES, earthed, gauged, logged
from tests.mining.fleet.test_analyze import analyze, counted
from tests.support import csv_bytes, ledger_row


@pytest.fixture
def saved(tmp_path):
    def save(*files):
        paths = [tmp_path / f"{number}.csv" for number in range(len(files))]
        for path, rows in zip(paths, files, strict=True):
            path.write_bytes(rows.to_csv(index=False).encode() if isinstance(rows, pd.DataFrame) else csv_bytes(rows))
        return paths

    return save


def figures_of(data, level="attribute"):
    """Under the keys of `analyze --json`."""
    rows, results, findings = data.inspections, data.results(), data.findings
    days = rows["date"].dropna().dt.strftime("%Y-%m-%d")
    figures = {
        "inspections": len(rows),
        "equipment": rows["crane"].nunique(),
        "first_date": min(days, default=None),
        "last_date": max(days, default=None),
        "verdicts": rows["verdict"].value_counts().to_dict(),
        "defective": results.sum().to_dict(),
        "tested": results.count().to_dict(),
        "unresolved": sorted(set(findings.loc[findings["matched"] == "unmatched", "text"])),
        "breakdowns_without_downtime": data.breakdowns["downtime_hours"].isna().sum(),
        "measurements": len(data.measurements),
        "measurements_over_limit": data.measurements["over_limit"].sum(),
        "stored": {"breakdown": len(data.breakdowns), "register": len(data.register)},
        "rules": [],
    }
    if len(rows):
        itemsets = fp_growth(data.found(level))
        rules = derive_rules(itemsets, max_consequents=1).to_frame(statistics=True).to_dict("records")
        rules = [rule | {"consequents": [*rule["consequents"]]} for rule in rules]
        figures |= {"itemsets": len(itemsets), "rules": counted(rules)}
    return figures


def assert_as_analyze(paths, *options, level="attribute", **keywords):
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        data = read_inspections(paths, **keywords)
    ours, theirs = figures_of(data, level), analyze(*paths, *options, "--level", level)
    theirs["rules"], theirs["stored"] = (
        counted(theirs["rules"]),
        {kind: theirs["stored"][kind] for kind in ours["stored"]},
    )
    theirs["verdicts"].pop("", None)
    assert ours == {key: theirs[key] for key in ours}
    return data, theirs


@pytest.mark.django_db
@pytest.mark.parametrize(
    ("layout", "level"),
    [("ledger", "attribute"), ("checklist", "attribute"), ("free_text", "item"), ("finding_list", "item")],
)
def test_a_simulated_fleet_gives_the_figures_and_the_tree_of_analyze(saved, layout, level):
    fleet = simulate_fleet(60, until=date(2024, 12, 31), chinese=level == "item")
    data, theirs = assert_as_analyze(saved(getattr(layouts, layout)(fleet)), level=level)
    assert len(data.inspections) == len(fleet.inspections)
    if level == "attribute":
        rules = TunedTreeClassifier().fit(*data.training_set()).rules_frame()["conditions"]
        words = (map("{attribute} = {value}".format_map, rule["conditions"]) for rule in theirs["tree_rules"])
        assert set(map(" and ".join, words)) <= set(rules)
        assert len(theirs["tree_rules"]) > 1


FIRST = [ledger_row(number, *["track", "cab"][: number % 3], report_no=f"2024-{number:04}") for number in range(9)]
MOVED = FIRST[1] | {"equipment_code": "C99"}
CHECKLIST = [{"报告编号": "J1", "设备代码": "C1", "检验日期": "2023-01-05", "吊钩": "×", "钢丝绳": "√", "缓冲器": "/"}]


@pytest.mark.django_db
@pytest.mark.parametrize(
    ("files", "options", "keywords"),
    [
        ([FIRST + FIRST[:2], FIRST[5:], FIRST[7:]], [], {}),
        ([FIRST, [FIRST[0] | {"hydraulic": 1, "verdict": "P2"}, ledger_row(20)]], [], {}),
        ([FIRST, [FIRST[2] | {"verdict": "作废"}, ledger_row(20)]], [], {}),
        ([FIRST, [FIRST[2] | {"verdict": "作废"}]], [], {}),
        ([FIRST, [FIRST[2] | {"verdict": "作废"}, ledger_row(20)], FIRST[2:4]], [], {}),
        ([FIRST, [FIRST[1] | {"track": 0, "verdict": "pass"}], FIRST], [], {}),
        ([FIRST, [FIRST[2] | {"verdict": "作废"}, ledger_row(20)], FIRST], [], {}),
        ([FIRST, [MOVED]], ["--all-reports", "same"], {"all_reports": "same"}),
        ([FIRST, [MOVED]], ["--report", "2024-0001=separate"], {"reports": {"2024-0001": "separate"}}),
        ([FIRST, [FIRST[1] | {"kind": "复检"}]], [], {}),
        ([FIRST, [FIRST[1] | {"kind": "复检"}]], ["--reinspections"], {"reinspections": True}),
        ([CHECKLIST, FIRST, [CHECKLIST[0] | {"报告编号": "J2", "检验日期": "2024-01-05", "照明": "×"}]], [], {}),
        ([[earthed(12)], LOG, REGISTER, ROPES, LOG[1:], ROPES], [], {}),
        ([LOG], [], {}),
    ],
)
def test_several_files_count_as_on_the_site(saved, files, options, keywords):
    assert_as_analyze(saved(*files), *options, **keywords)


@pytest.mark.django_db
@pytest.mark.parametrize("seed", range(5))
def test_any_sequence_of_repeats_corrections_and_cancellations_counts_as_on_the_site(saved, seed):
    choose, attributes = random.Random(seed), list(ATTRIBUTE_NAMES)
    # Each version of a report fails an attribute of its own, so the figures say which version counts.
    reports = [[ledger_row(number, name) for name in attributes[number:9:3]] for number in range(3)]
    reports = [[*versions, versions[0] | {"verdict": "作废"}] for versions in reports]
    files = []
    for turn in range(choose.randint(4, 6)):
        if turn > 1 and choose.random() < 0.6:
            # The same bytes, or the same rows saved in another order.
            files.append(choose.choice(files[:-1])[:: choose.choice([1, 1, -1])])
        else:
            files.append([*map(choose.choice, choose.sample(reports, choose.randint(2, 3))), ledger_row(20)])
    assert_as_analyze(saved(*files))


def test_only_a_copy_that_was_saved_anew_undoes_a_cancellation(saved):
    cancelling = [FIRST[2] | {"verdict": "作废"}, FIRST[0]]
    data = read_inspections(saved(FIRST, cancelling, FIRST))
    assert len(data.inspections) == 8
    assert "2.csv: skipped, as it is the same file as 0.csv." in data.notes
    assert len(read_inspections(saved(FIRST, cancelling, FIRST[::-1])).inspections) == 9


@pytest.mark.django_db
def test_every_sample_sheet_together_gives_the_figures_of_analyze(shared):
    assert_as_analyze(sorted(path for path in (shared / "sheets").iterdir() if path.suffix in (".xlsx", ".csv")))


def test_a_question_names_its_cause_and_a_keyword_that_settles_it(saved):
    paths = saved([ledger_row(1, date="04/11/2020"), ledger_row(2, date="05/11/2020")])
    with pytest.raises(Unanswered, match=r"(?s)0\.csv, row 2.*04/11/2020.*dates='day-first'"):
        read_inspections(paths)
    assert read_inspections(*paths, dates="day-first").inspections["date"][0] == pd.Timestamp("2020-11-04")
    assert len(read_inspections(*paths, dates="day-first", skip_rows=2).inspections) == 1


@pytest.mark.parametrize(
    ("files", "keywords", "error", "words"),
    [
        ([FIRST, [MOVED]], {}, Unanswered, r"(?s)1.csv, row 2: report 2024-0001 is also in 0.csv, row 3.*all_reports"),
        ([[logged()], [logged(hours=3)]], {}, Unanswered, "keep_lookalikes=True"),
        ([[gauged(19.8)], [gauged(18.4)]], {}, Unanswered, "keep_lookalikes=True"),
        ([FIRST, FIRST], {"columns": {"Colour": "ignore"}}, Unanswered, "Colour"),
        ([FIRST], {"dates": "dmy"}, ValueError, "^dates: .*day-first"),
        ([FIRST], {"date": "day-first"}, TypeError, "no keyword 'date'"),
        ([FIRST], {"names": "cn"}, ValueError, "'zh'"),
        ([[{"Reference": "D7-12-KXY", "Defect": "Hook cracked"}]], {}, ValueError, "reply to a rectification letter"),
        ([], {}, ValueError, "No file"),
    ],
)
def test_what_is_in_doubt_is_refused(saved, files, keywords, error, words):
    with pytest.raises(error, match=words):
        read_inspections(saved(*files), **keywords)


def test_a_dataframe_is_not_taken_for_a_list_of_paths():
    with pytest.raises(TypeError, match="to_csv"):
        read_inspections(pd.DataFrame(FIRST))


@pytest.mark.slow
def test_lookalikes_both_count_when_asked_for(saved):
    data = read_inspections(saved([logged()], [logged(hours=3)], [gauged(19.8)], [gauged(18.4)]), keep_lookalikes=True)
    assert sorted(data.breakdowns["downtime_hours"]) == [2.5, 3]
    assert data.measurements.set_index("value")["over_limit"].to_dict() == {19.8: False, 18.4: True}


def test_what_was_not_tested_or_not_matched_is_never_a_pass(saved):
    untested = dict.fromkeys(ATTRIBUTE_NAMES, "未检") | {"date": "2024-03-17", "verdict": ""}
    rows = [ledger_row(1, "track", hydraulic="无此项", cab="未检"), ledger_row(2, date="2024-03-16", verdict="P1")]
    rows = [rows[0], rows[1] | {"findings": "Zorblat askew"}, ledger_row(3) | untested]
    with pytest.warns(UserWarning, match="no attribute, and so count under none: 1"):
        data = read_inspections(saved(rows))
    assert data.results().loc[0, ["track", "documents", "hydraulic", "cab"]].tolist() == [True, False, pd.NA, pd.NA]
    assert data.faults.loc[0, ["track", "documents", "hydraulic"]].tolist() == ["track", "ok", "n/a"]
    assert data.results().loc[2].isna().all()
    assert data.results("item").loc[2].isna().all()
    assert data.faults.loc[2].isna().all()
    assert data.inspections["any_defect"].tolist() == [True, True, pd.NA]
    assert data.inspections["unmatched"].tolist() == [0, 1, 0]
    unmatched = data.findings.set_index("item").loc["Zorblat askew"]
    assert unmatched["matched"] == "unmatched"
    assert unmatched[["attribute", "severity", "major_hazard"]].isna().all()


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("words", ["", "详见附件"])
def test_an_item_is_missing_where_its_attribute_failed_and_nothing_says_how(saved, words):
    rows = [ledger_row(1, "components", findings="钢丝绳断丝"), ledger_row(2, "components", findings=words)]
    data = read_inspections(saved([*rows, ledger_row(3, "track", findings="")]))
    ropes = data.results("item")["wire_rope"].set_axis(data.inspections["crane"])
    assert ropes.to_dict() == {"C1": True, "C2": None, "C3": False}


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_an_item_that_a_checklist_ticks_stays_sound_beside_a_vague_defect(saved):
    other = CHECKLIST[0] | {"报告编号": "J2", "设备代码": "C2"}
    rows = [CHECKLIST[0] | {"存在问题": "主要零部件不合格", "吊钩": "√"}, other | {"存在问题": "", "钢丝绳": "×"}]
    data = read_inspections(saved(rows))
    assert "attribute" in data.findings["matched"].tolist()
    assert sorted(data.results("item")["wire_rope"].dropna()) == [False, True]


def test_a_pass_without_results_loses_its_verdict_aloud(saved):
    data = read_inspections(saved([*FIRST, ledger_row(20) | dict.fromkeys(ATTRIBUTE_NAMES, "")]))
    assert data.inspections.loc[data.inspections["verdict"].isna(), "crane"].tolist() == ["C20"]
    assert "no verdict even if the file says pass: 1." in str(data)


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_wording_that_the_site_would_have_reviewed_is_doubtful(saved):
    doubtful = {"Zorblat askew": True, "Hook not free of cracks": True, "钢丝绳断丝": False}
    rows = [ledger_row(number, findings=text, components=1, verdict="P2") for number, text in enumerate(doubtful)]
    findings = read_inspections(saved(rows)).findings.dropna(subset="text")
    assert findings.set_index("text")["doubtful"].to_dict() == doubtful


def test_verdicts_and_faults_are_in_the_sites_chinese(saved):
    rows = [ledger_row(number, "track", cab="无此项", verdict=key) for number, key in enumerate(VERDICT_NAMES)]
    faults, verdicts, _ = read_inspections(saved([ledger_row(9), *rows[1:]]), names="zh").training_set()
    with translation.override("zh-hans"):
        assert verdicts.cat.categories.tolist() == list(map(say, VERDICT_NAMES.values()))
        assert set(faults["司机室"]) == {translation.gettext("No defect"), translation.gettext("Not applicable")}


def test_an_item_that_a_checklist_lacks_is_missing_there(saved):
    other = {"报告编号": "J2", "设备代码": "C2", "检验日期": "2024-01-05", "钢丝绳": "×", "缓冲器": "√", "照明": "√"}
    with warnings.catch_warnings(action="ignore"):
        results = read_inspections(saved(CHECKLIST, [other]), names="zh").results("item")
    assert results.to_dict("list") == {"吊钩": [True, None], "钢丝绳": [False, True]}


def test_a_value_with_no_limit_is_neither_over_it_nor_within(saved):
    row = gauged(3) | {"测量项目": "联轴器间隙", "公称值": "", "限值": ""}
    assert read_inspections(saved([row])).measurements["over_limit"].isna().tolist() == [True]


def test_kept_columns_have_the_last_value_that_any_file_states(saved):
    first = [row | {"区县": "东区", "检验员": "张三"} for row in FIRST[:3]]
    rows = read_inspections(saved(first, [FIRST[0] | {"区县": "西区"}, FIRST[3] | {"区县": ""}])).inspections
    groups = rows.set_index("crane").sort_index()[["区县", "inspector"]].fillna("-")
    assert groups.to_numpy().tolist() == [["西区", "张三"], ["东区", "张三"], ["东区", "张三"], ["-", "-"]]


def test_the_attributes_chinese_names_are_the_sites():
    with translation.override("zh-hans"):
        assert [attribute_item(key).name for key in ATTRIBUTE_NAMES] == list(map(say, ATTRIBUTE_NAMES.values()))
