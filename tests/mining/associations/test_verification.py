from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from mining.associations.verification import verify
from tests.mining.associations.ledgers import mined
from tests.support import import_rows, ledger_row

pytestmark = pytest.mark.django_db


def verify_run(*arguments):
    output = StringIO()
    call_command("verify_run", *arguments, stdout=output)
    return output.getvalue()


def test_mlxtend_agrees_with_the_latest_run(run):
    assert "Rules: 4 stored, 4 by mlxtend\nThey agree" in verify_run()


@pytest.mark.parametrize(
    "settings",
    [
        {"level": "item"},
        {"max_len": 2, "min_confidence": 0},
        {"antecedents": ["track", "cab"], "consequents": ["operation_test"]},
        {"min_support": 1},
        {"min_support": 0.5},
    ],
)
def test_mlxtend_agrees_whatever_the_settings(run, settings):
    assert verify(mined(**settings)).agrees


def test_mlxtend_agrees_on_rules_that_just_reach_the_thresholds():
    import_rows([ledger_row(n, *["track"] * (n < 7), *["cab"] * (n < 10)) for n in range(25)])
    result = verify(mined(min_support=0.28, min_confidence=0.7))
    assert (result.agrees, result.rules) == (True, 2)


@pytest.mark.parametrize("figure", ["count", "tested_antecedent", "lift"])
def test_a_figure_that_was_altered_is_found_out(run, rule, figure):
    run.rules.filter(pk=rule.pk).update(**{figure: 27})
    assert verify(run).different == [({"track"}, "operation_test")]
    with pytest.raises(CommandError, match="disagree"):
        verify_run(run.pk)


def test_a_rule_that_was_swapped_is_found_out(run, rule):
    run.rules.filter(pk=rule.pk).update(consequent="cab")
    result = verify(run)
    assert (result.missing, result.surplus) == ([({"track"}, "operation_test")], [({"track"}, "cab")])


@pytest.mark.parametrize(("arguments", "message"), [((), "mined yet"), ((7,), "no association run 7")])
def test_a_run_that_is_not_there_gets_one_message(arguments, message):
    with pytest.raises(CommandError, match=message):
        verify_run(*arguments)
