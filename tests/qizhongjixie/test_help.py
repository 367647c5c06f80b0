import argparse
import re
import unicodedata

import pytest
from django.core.management import get_commands, load_command_class
from django.utils import translation

from qizhongjixie.management.overview import COMMANDS, overview
from qizhongjixie.management.utility import Utility

OURS = sorted(name for name, app in get_commands().items() if app.startswith(("qizhongjixie", "inspections", "mining")))
CHINESE = re.compile("[\u4e00-\u9fff]")


@pytest.fixture
def in_chinese(monkeypatch):
    monkeypatch.setenv("QZJX_LANGUAGE", "zh")
    monkeypatch.setenv("COLUMNS", "80")
    monkeypatch.setenv("NO_COLOR", "1")
    monkeypatch.setattr(argparse, "_", argparse._)
    with translation.override("zh-hans"):
        yield


def parser_of(name):
    command = load_command_class(get_commands()[name], name)
    command._called_from_command_line = True
    return command.create_parser("qizhongjixie", name)


def test_the_overview_names_each_command_that_people_run():
    assert sorted(name for commands in COMMANDS.values() for name in commands) == sorted({*OURS} - {"load_demo"})


def test_every_line_of_the_overview_is_in_chinese(in_chinese):
    lines = [line.strip() for line in overview().splitlines() if line]
    assert [line for line in lines if not CHINESE.search(line)] == ["qizhongjixie --version"]


@pytest.mark.parametrize("name", OURS)
def test_a_command_and_each_of_its_options_have_help_in_chinese(in_chinese, name):
    parser = parser_of(name)
    texts = {action.dest: action.help for action in parser._actions if action.help != argparse.SUPPRESS}
    texts |= {group.title: group.title for group in parser._action_groups} | {"the command": parser.description}
    assert [about for about, text in texts.items() if not CHINESE.search(str(text))] == []

    printed = parser.format_help()
    assert printed.startswith(f"用法：qizhongjixie {name}")
    for line in filter(CHINESE.search, printed.splitlines()):
        assert sum(1 + (unicodedata.east_asian_width(each) in "WF") for each in line) <= 80, line
        assert line.strip()[0] not in "，。；：、）", line


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ("", "缺少以下参数：FILE"),
        ("a.csv --wrong", "无法识别的参数：--wrong"),
        ("a.csv --min 1", "选项不明确：--min"),
        ("a.csv --json=1", "参数 --json：不接受取值 '1'"),
        ("a.csv --level", "参数 --level：需要给出一个值"),
        ("a.csv --level x", "参数 --level：不能选 'x'"),
        ("a.csv --min-support x", "参数 --min-support：'x' 不是有效的 float 值"),
    ],
)
def test_an_error_of_usage_is_in_chinese(in_chinese, capsys, arguments, said):
    with pytest.raises(SystemExit, match="2"):
        parser_of("analyze").parse_args(arguments.split())
    assert f"qizhongjixie analyze：错误：{said}" in capsys.readouterr().err


def test_djangos_list_of_commands_and_its_answer_to_a_slip_are_in_chinese(in_chinese):
    utility = Utility(["qizhongjixie"])
    assert "migrate" in utility.main_help_text().partition("其他命令")[2]
    with pytest.raises(SystemExit, match="是不是想用 `qizhongjixie analyze`"):
        utility.fetch_command("analyse")


def test_the_real_command_follows_the_sites_language(embedded_site):
    embedded_site.environment |= {"QZJX_LANGUAGE": "zh", "PYTHONUTF8": "1"}
    assert "显示本帮助" in embedded_site.succeed("restore", "--help")
    assert embedded_site.refusal("restore", "missing.zip").startswith("错误：")
    embedded_site.environment["QZJX_TIME_ZONE"] = "Nowhere"
    assert embedded_site.succeed("--help").startswith("用法：")
    assert "QZJX_TIME_ZONE" in embedded_site.refusal("restore", "--help")
