import subprocess
import sys
from collections import defaultdict

import pytest

from inspections.language.attributes import ATTRIBUTES
from inspections.language.catalogue import data_file, shipped_catalogue
from inspections.language.matcher.tokens import spelt_out, units
from tests.support import ROOT

CATALOGUE = shipped_catalogue()


def test_every_attribute_has_items_with_plain_keys():
    assert {item.attribute for item in CATALOGUE.items.values()} == set(ATTRIBUTES)
    for key, item in CATALOGUE.items.items():
        assert key.isascii()
        assert key.isidentifier()
        assert key not in (*ATTRIBUTES, *data_file("parts"))
        assert item.severity in (1, 2, 3)
        assert item.severity == 3 or not item.major_hazard


def test_no_key_stands_in_two_files():
    assert sum(len(data_file(f"items/{attribute}")) for attribute in ATTRIBUTES) == len(CATALOGUE.items)


def test_combinations_and_parts_name_things_that_exist():
    things = {*CATALOGUE.items, *data_file("parts"), *ATTRIBUTES}
    assert {name for item in CATALOGUE.items.values() for pair in item.combines for name in pair} <= things
    assert {part["item"] for part in data_file("parts").values() if "item" in part} <= set(CATALOGUE.items)


def test_no_word_has_two_meanings():
    listings = [(key, (*item.synonyms, *item.symptoms)) for key, item in CATALOGUE.items.items()]
    listings += [(role, spelt_out(listing)) for role, listing in data_file("words").items()]
    for key, part in data_file("parts").items():
        listings += [(key, spelt_out(part.get(field, ""))) for field in ("words", "symptoms", "failures")]
    meanings = defaultdict(set)
    for meaning, words in listings:
        for word in words:
            meanings[units(word)].add(meaning)
    assert {word: found for word, found in meanings.items() if len(found) > 1} == {}


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        ("合格", "pass"),
        (" 合 格。", "pass"),
        ("PASSED", "pass"),
        ("不合格", "fail"),
        ("複檢不合格", "fail"),
        ("限期整改", "P1"),
        ("ｐ１", "P1"),
        ("P1: rectify by a deadline", "P1"),
        ("整改后复检", "P2"),
        ("P2：整改后复检", "P2"),
        ("Rectify by a deadline", "P1"),
        ("Rectify, then re-inspect", "P2"),
        ("整改后合格", "P1"),
        ("复检合格", "P2"),
        ("合格（整改后）", "P1"),
        ("", ""),
        (" — ", ""),
        ("/", ""),
        (" Pass w/ Conditions ", "Pass w/ Conditions"),
        ("基本合格", "基本合格"),
        ("Bypass", "Bypass"),
        ("○", "○"),
        ("□合格", "□合格"),
        ("检验结论：合格", "pass"),
        ("整改后不合格", "fail"),
        ("Not safe to use", "fail"),
        ("未整改", "未整改"),
        ("依据TSG Q7015-2016，经检验，该起重机不合格。", "fail"),
        ("经检验，该起重机合格。", "pass"),
        ("除制动器外，该起重机合格", "除制动器外，该起重机合格"),
    ],
)
def test_a_verdict_is_read_as_a_whole(text, verdict):
    assert CATALOGUE.verdict(text) == verdict


@pytest.mark.parametrize(
    ("verdict", "texts"),
    {
        "pass": "合格/Pass|Pass (合格)|合格 PASSED",
        "P1": "限期整改/Rectify|限期整改（P1）|限期内整改|限期整改（30天）|整改后合格/Rectified",
        "P2": "整改后复检/Re-inspect|整改后需复检|整改后重新检验|不合格，整改后复检|Re-inspection needed",
        "fail": "不合格/Fail|Fail 不合格",
    }.items(),
)
def test_a_verdict_may_be_in_two_languages_or_give_a_period(verdict, texts):
    assert {text: CATALOGUE.verdict(text) for text in texts.split("|")} == dict.fromkeys(texts.split("|"), verdict)


@pytest.mark.parametrize("text", ["合格/Fail", "不合格/Pass", "合格 (conditional)", "基本合格/Pass", "合格（30天）"])
def test_a_qualified_pass_or_two_languages_that_differ_are_a_verdict_of_their_own(text):
    assert CATALOGUE.verdict(text) == text


def test_only_a_pass_after_repair_says_rectified():
    assert all(map(CATALOGUE.says_rectified, ["复检合格", "整改后合格", "已整改", "Passed on re-inspection"]))
    assert CATALOGUE.says_rectified("整改后合格/Rectified")
    assert not any(map(CATALOGUE.says_rectified, ["合格", "复检不合格", "未整改", "整改后复检", "Not rectified", ""]))


def test_a_reinspection_is_known_by_its_kind():
    assert all(map(CATALOGUE.is_reinspection, ["复检", "定期检验（複驗）", "Complaint Re-Inspection", "Follow-up"]))
    assert not any(map(CATALOGUE.is_reinspection, ["定期检验", "Pre-inspection", "Periodic", "", "初检（非复检）"]))


@pytest.mark.parametrize(
    ("kind", "months"),
    [
        ("通用桥式起重机", 24),
        ("轮胎式集装箱门式起重机", 24),
        ("轮胎起重机", 12),
        ("施工升降机", 12),
        ("Tower crane", 12),
        ("Mobile gantry crane", 24),
        ("Forklift", None),
        ("", None),
    ],
)
def test_the_interval_follows_the_crane_type(kind, months):
    assert CATALOGUE.inspection_interval_months(kind) == months


def test_the_matcher_loads_neither_django_nor_a_numeric_library():
    code = (
        "import sys, inspections.language.matcher.matching\n"
        "print({'django', 'numpy', 'pandas', 'opencc'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True).strip() == "set()"
