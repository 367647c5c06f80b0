"""Formats list numbers (①, iv, 三) and superscripts."""

_CHINESE_DIGITS = "〇一二三四五六七八九"
_CHINESE_KINDS = ("chinese", "japanese", "taiwanese", "ideographDigital", "ideographLegal")
_ROMAN = {"C": 100, "XC": 90, "L": 50, "XL": 40, "X": 10, "IX": 9, "V": 5, "IV": 4, "I": 1}
_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_LARGEST_IN_LETTERS = 399
_SERIES = {
    "decimalEnclosedCircle": "①②③④⑤⑥⑦⑧⑨⑩⑪⑫⑬⑭⑮⑯⑰⑱⑲⑳",
    "decimalEnclosedParen": "⑴⑵⑶⑷⑸⑹⑺⑻⑼⑽⑾⑿⒀⒁⒂⒃⒄⒅⒆⒇",
    "decimalEnclosedFullstop": "⒈⒉⒊⒋⒌⒍⒎⒏⒐⒑⒒⒓⒔⒕⒖⒗⒘⒙⒚⒛",
    "ideographEnclosedCircle": "㈠㈡㈢㈣㈤㈥㈦㈧㈨㈩",
    "ideographTraditional": "甲乙丙丁戊己庚辛壬癸",
}


def numeral(count: int, kind: str) -> str:
    """`kind` is one of Word's number formats. Rare ones fall back to digits."""
    if kind in ("none", "bullet"):
        return ""
    if kind == "decimalZero":
        return f"{count:02}"
    if 0 < count <= len(series := _SERIES.get(kind.removesuffix("Chinese"), "")):
        return series[count - 1]
    if kind.startswith(_CHINESE_KINDS) and 0 < count < 100:
        tens, ones = divmod(count, 10)
        prefix = {0: "", 1: "十"}.get(tens, _CHINESE_DIGITS[tens] + "十")
        return prefix + _CHINESE_DIGITS[ones] if ones else prefix
    if kind.endswith(("Letter", "Roman")) and 0 < count <= _LARGEST_IN_LETTERS:
        rounds, letter = divmod(count - 1, 26)
        text = _roman(count) if kind.endswith("Roman") else chr(ord("A") + letter) * (rounds + 1)
        return text.lower() if kind.startswith("lower") else text
    return str(count)


def _roman(count: int) -> str:
    text = ""
    for letters, worth in _ROMAN.items():
        times, count = divmod(count, worth)
        text += letters * times
    return text


def raised(text: str) -> str:
    """Superscript digits, so that 10² is not read as 102."""
    return text.translate(_RAISED)
