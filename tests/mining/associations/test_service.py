from decimal import Decimal

import pytest
from django.core.files.storage import default_storage
from django.utils import translation

from mining.associations import service
from mining.associations.marking import mark_rule
from mining.associations.models import AssociationRule, AssociationRun
from mining.associations.sentences import sentence, trusted_sentences
from mining.demo import layouts
from mining.demo.fleet import PATTERNS, simulate_fleet
from qizhongjixie.jobs.progress import Progress
from qizhongjixie.messages import Refusal
from tests.mining.associations.ledgers import mined, planted_rows
from tests.support import import_rows, ledger_row

pytestmark = pytest.mark.django_db


def trusted(run):
    return {(each.rule.antecedents.strip("|"), each.rule.consequent) for each in trusted_sentences(run)}


def test_json_has_every_rule_with_the_most_telling_first(run):
    rules = service.rules_as_json(run)
    assert rules[0] == {
        "antecedents": ["track"],
        "consequents": ["operation_test"],
        "count": 26,
        "support": 26 / 240,
        "confidence": 26 / 32,
        "lift": 26 * 240 / (32 * 34),
        "standing": "trusted",
    }
    assert [rule["standing"] for rule in rules] == ["trusted"] * 2 + ["adds_nothing"] * 2
    assert (run.itemsets, run.rule_count) == (7, 4)


def test_a_rule_is_a_sentence_with_counts_and_base_rate(rule):
    assert sentence(rule) == (
        "Of 32 inspections with a track defect, 26 (81%) also failed the operation test; 14% do overall."
    )
    with translation.override("zh-hans"):
        assert sentence(rule) == "在查出轨道缺陷的 32 次检验中，有 26 次（81%）同时查出性能试验不合格；总体比例为 14%。"


def test_the_sentence_counts_only_inspections_where_the_items_applied_and_were_tested():
    rows = [ledger_row(n, *["hydraulic"] * (n < 40), *["structure"] * (10 <= n < 50)) for n in range(100)]
    rows += [ledger_row(n, hydraulic="/") for n in range(100, 200)]
    rows += [ledger_row(n, "hydraulic", structure="未检测") for n in range(200, 205)]
    import_rows(rows)
    rule = mined().rules.get(consequent="structure")
    assert (rule.tally, rule.overall) == ((30, 40, 40, 100), (30, 45, 40, 205))
    assert sentence(rule) == (
        "Of 40 inspections with a hydraulic defect, 30 (75%) also had a structural defect; 40% do overall."
    )


def test_identical_work_is_reused_and_becomes_the_latest(run):
    other = mined(min_support=0.1)
    assert AssociationRun.latest() == other != run
    assert mined(min_support=Decimal("0.050")) == run == AssociationRun.latest()
    assert AssociationRule.objects.count() == run.rule_count + other.rule_count


def test_limits_keep_only_the_rules_asked_for(run):
    assert {rule.length for rule in mined(max_len=2).rules.all()} == {2}
    assert {rule.consequent for rule in mined(consequents=["track"]).rules.all()} == {"track"}
    assert [rule.antecedents for rule in mined(antecedents=["track"]).rules.all()] == ["|track|"]
    with pytest.raises(Refusal, match="None of the items"):
        mined(antecedents=["no such item"])


@pytest.mark.parametrize("settings", [{"min_support": 0}, {"min_support": 10}, {"min_confidence": 60}])
def test_a_threshold_that_is_no_share_is_refused(run, settings):
    with pytest.raises(Refusal, match="must be a share"):
        mined(**settings)


@pytest.mark.parametrize("level", ["attribute", "item"])
def test_records_without_a_defect_give_an_empty_run(level):
    import_rows([ledger_row(1), ledger_row(2)])
    run = mined(level=level)
    assert (run.itemsets, service.rules_as_json(run)) == (0, [])


def test_an_explosion_is_refused_with_advice_and_stores_nothing():
    import_rows([{"report_no": "R1", "finding": f"V{number}"} for number in range(28)])
    with pytest.raises(Refusal, match="Raise the minimum support"):
        mined(level="item")
    assert not AssociationRun.objects.exists()


def test_a_run_that_is_cancelled_as_it_is_stored_leaves_no_rules():
    def cancel():
        raise InterruptedError

    import_rows(planted_rows())
    with pytest.raises(InterruptedError):
        mined(progress=Progress(before_commit=cancel))
    assert not AssociationRule.objects.exists()


def test_a_runs_file_goes_with_its_dataset(run, django_capture_on_commit_callbacks):
    assert default_storage.exists(run.evidence.name)
    with django_capture_on_commit_callbacks(execute=True):
        run.dataset.delete()
    assert not default_storage.exists(run.evidence.name)


def test_reports_leave_out_dismissed_rules_and_put_obvious_ones_last(run, rule, manager):
    mark_rule(manager, rule, "obvious")
    assert [each.rule.consequent for each in trusted_sentences(run)] == ["track", "operation_test"]
    mark_rule(manager, rule, "dismissed")
    assert trusted(run) == {("operation_test", "track")}


def test_two_defects_that_only_tower_cranes_have_are_flagged_and_not_trusted():
    def row(n):
        found = ["cab"] * (n % 4 > 0) + ["structure"] * (n // 4 % 4 > 0)
        return ledger_row(n, *found, equipment_type="Tower") if n < 80 else ledger_row(n, equipment_type="Bridge")

    import_rows([row(n) for n in range(240)])
    run = mined()
    assert set(run.rules.values_list("standing", "within_type", "within_owner")) == {("mixed", "vanishes", "")}
    assert not trusted(run)


def test_every_pattern_planted_in_the_simulated_fleet_is_found_and_nothing_else():
    import_rows(layouts.checklist(simulate_fleet(400, seed=1)).to_csv(index=False).encode())
    planted = {("|".join(causes), effect) for causes, effect, _ in PATTERNS}
    assert planted <= trusted(mined(level="item")) <= planted | {(effect, cause) for cause, effect in planted}
    by_attribute = {("track", "operation_test"), ("electrical", "safety_devices"), ("hydraulic", "structure")}
    assert by_attribute <= trusted(mined())


def test_the_sample_ledger_shows_track_with_operation_test(shared):
    import_rows((shared / "sheets" / "ledger_clean.csv").read_bytes())
    assert trusted(mined()) == {("track", "operation_test"), ("operation_test", "track")}


def test_chicago_by_item_gives_the_reference_results(shared):
    import_rows((shared / "data" / "inspections" / "chicago_findings.csv").read_bytes())
    run = mined(level="item")
    rules = service.rules_as_json(run)
    assert (run.itemsets, len(rules)) == (126, 144)
    (rule,) = (r for r in rules if (r["antecedents"], r["consequents"]) == (["V32", "V33", "V34", "V41"], ["V35"]))
    assert (rule["count"], round(rule["confidence"], 5), round(rule["lift"], 5)) == (1451, 0.77843, 1.59869)
