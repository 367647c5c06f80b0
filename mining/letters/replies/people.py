"""Whether a text names a person."""

import re

from inspections.language.text import is_blank
from inspections.tabular.text import half_width, simplified, spaceless
from mining.letters.choosing import NO_OWNER

# The common ones. A rarer surname costs a tick, and never a wrong closure.
_SURNAMES = (
    "王李张刘陈杨黄赵吴周徐孙马朱胡郭何高林罗郑梁谢宋唐许韩冯邓曹彭曾肖田董袁潘于蒋蔡余杜叶程苏魏吕丁任沈姚卢姜崔钟"
    "谭陆汪范金石廖贾夏韦付傅方白邹孟熊秦邱江尹薛闫阎段雷侯龙史陶黎贺顾毛郝龚邵万钱严覃武戴莫孔向汤常温康施文牛樊葛"
    "邢安齐易乔伍庞颜倪庄聂章鲁岳翟殷詹申耿关兰焦俞左柳甘祝包宁尚符舒阮柯纪梅童凌毕单季裴霍涂成苗谷盛曲翁冉骆蓝路游"
    "辛靳管柴蒙鲍华喻祁蒲房滕屈饶解牟艾尤阳时穆农司卓古吉缪简车项连芦麦褚娄窦戚岑景党宫费卜冷晏席卫米柏宗瞿桂佟应臧"
    "闵苟邬边卞姬师仇栾隋商刁沙荣巫寇桑郎甄丛仲虞敖巩佘池麻苑迟邝萧欧洪楼裘"
)
_POST = (
    r"(?:(?:安全|设备|维修|机修|生产|工程|安环)(?:管理)?(?:员|部|科|处|班|主管)"
    r"|负责人|经理|主任|主管|[厂科部班]长|工程师|电工)"
)
_CHINESE_NAME = re.compile(
    rf"{_POST}*(?:[老小]?[{_SURNAMES}]|欧阳|上官|诸葛|皇甫)(?:师傅|先生|女士|[\u3400-\u9fff]{{0,2}}){_POST}*"
)
_LATIN_NAME = re.compile(r"(?:[A-ZÀ-Þ](?:[a-zß-ÿ'’-]+[A-Z]?[a-zß-ÿ]*|\.|\b) ?){1,4}")
_PHONE = re.compile(r"\+?\d[\d -]{6,}\d")
_BETWEEN_NAMES = re.compile(r"[,、/;:&()]| and ")
_NOBODY = re.compile(
    r"[未待没无否]|不[详明在清]|确认|[同如见]上|同[前左]|^[\"'〃″”“]+$"
    r"|\b(not?|none|nobody|un(confirmed|signed|known|verified)|pending|awaiting|tb[acd]|ditto|same|above|to be)\b"
)
# Words that have the shape of a name.
_NO_NAME = re.compile(
    r"^(周[一二三四五六日末]|马上|单位|司机|安[全排装]|任何|完成|成功|计划|时间|项目|车间)|整改|签[字名]|[核定后中]$"
    r"|\b(yes|ok|done|fixed|later|soon|next|tomorrow|see|name|owner|contractor|someone|me|us|[a-z]{4,}(ed|ing))\b"
)


def names_nobody(text: str) -> bool:
    """A ditto too, as rows may have been sorted. A formula saved without its result is read as "=" and its text."""
    simple = simplified(text).strip()
    return is_blank(text) or spaceless(text) in NO_OWNER or text.startswith("=") or bool(_NOBODY.search(simple))


def is_name(text: str) -> bool:
    """Of one person or several, with or without their posts and telephones."""
    parts = map(str.strip, _BETWEEN_NAMES.split(_PHONE.sub("", half_width(text))))
    names = [part for part in parts if part and not re.fullmatch(f"{_POST}+", part)]
    return bool(names) and not names_nobody(text) and all(map(_is_one_name, names))


def _is_one_name(text: str) -> bool:
    if _NO_NAME.search(re.sub(f"^{_POST}+", "", simple := simplified(text))):
        return False
    if _LATIN_NAME.fullmatch(text.title() if text.isupper() and " " in text else text):
        return len(text) > 1
    return bool(_CHINESE_NAME.fullmatch(spaceless(simple))) or all(map(_CHINESE_NAME.fullmatch, simple.split()))
