import pytest


@pytest.mark.parametrize(
    ("text", "findings"),
    [
        ("1.无额定起重量标志；2.缓冲器缺失", ["无额定起重量标志", "缓冲器缺失"]),
        ("1、钢丝绳断丝2、吊钩磨损10.5%", ["钢丝绳断丝", "吊钩磨损10.5%"]),
        ("（１）电铃不响（２）灭火器过期", ["电铃不响", "灭火器过期"]),
        ("①电铃不响②缓冲器缺失（已整改）", ["电铃不响", "缓冲器缺失（已整改）"]),
        ("存在问题：1.电铃不响 2.某处异样", ["电铃不响", "某处异样"]),
        ("制动器：1.衬垫磨损 2.弹簧断裂", ["制动器：衬垫磨损", "制动器：弹簧断裂"]),
        ("a) horn dead b) rope kinked", ["horn dead", "rope kinked"]),
        ("- horn dead\n- rope kinked", ["horn dead", "rope kinked"]),
        ("吊钩磨损，电铃不响", ["吊钩磨损", "电铃不响"]),
        ("无零位保护 无失压保护", ["无零位保护", "无失压保护"]),
        ("钢丝绳断丝吊钩磨损", ["钢丝绳断丝", "吊钩磨损"]),
        ("Brake worn; replaced. Rope kinked, hook OK", ["Brake worn; replaced", "Rope kinked", "hook OK"]),
        ("V32, V33", ["V32", "V33"]),
        ("V32;V33", ["V32", "V33"]),
        (" ； ", []),
    ],
)
def test_a_cell_is_split_into_its_findings(matcher, text, findings):
    assert matcher.split(text) == findings


@pytest.mark.parametrize(
    ("text", "findings"),
    [
        ("钢丝绳、吊钩、滑轮磨损", ["钢丝绳磨损", "吊钩磨损", "滑轮磨损"]),
        ("大车、小车限位失效", ["大车限位失效", "小车限位失效"]),
        ("主梁、端梁焊缝开裂", ["主梁焊缝开裂", "端梁焊缝开裂"]),
        ("主梁、支腿无裂纹", ["主梁无裂纹", "支腿无裂纹"]),
        ("司机室无灭火器、绝缘垫", ["司机室无灭火器", "司机室无绝缘垫"]),
        ("电铃不响，大车、小车制动器失效", ["电铃不响", "大车制动器失效", "小车制动器失效"]),
        ("Hook latch and buffer missing", ["Hook latch missing", "buffer missing"]),
        ("Cracks in girder and end carriage", ["Cracks in girder", "Cracks in end carriage"]),
        ("钢丝绳、吊钩", ["钢丝绳", "吊钩"]),
        ("Brake, horn", ["Brake", "horn"]),
    ],
)
def test_parts_in_a_list_share_their_statement(matcher, text, findings):
    assert matcher.split(text) == findings


@pytest.mark.parametrize(
    "text",
    [
        "主梁焊缝开裂，长约50mm，已整改",
        "钢丝绳断丝，应更换钢丝绳",
        "制动器失效，导致吊钩下滑",
        "制动器磨损，有异响",
        "空载试验时，起升机构异响",
        "主梁和端梁连接处开裂",
        "缓冲器缺失（大车、小车）",
        "1.5t葫芦限位失效",
        "B9.1 制动器失效",
        "Rope worn, 12,5 mm",
        "No. 2 hoist brake worn",
        "No cracks, wear or rust in girder",
        "Buffer missing, east end carriage",
        "端梁，缓冲器缺失",
        "V32",
        "Failed to keep floors, walls and ceilings clean, contrary to Sec. 59(1)(a)",
    ],
)
def test_one_finding_stays_whole(matcher, text):
    assert matcher.split(text) == [text]


@pytest.mark.slow
@pytest.mark.parametrize(
    "piece", ["吊钩、", "无", "1.", "(", "no wear, ", "吊钩磨损，", "；已整改", "a", " ", "磨损无"]
)
def test_a_very_long_cell_is_answered(matcher, piece):
    text = "钢丝绳断丝，" + piece * 4000
    assert matcher.match(matcher.split(text)[0])[:3] == ("components", "wire_rope", True)
