"""Splits a content stream into its operators. pdfminer's own parser takes several times as long."""

import re
from collections.abc import Iterator
from typing import Any

_TOKEN = re.compile(
    rb"""\s*(?:
      ([-+]?(?:\d+\.?\d*|\.\d+))
    | ([A-Za-z'"][A-Za-z*]*+(?:(?<=d)[01])?)
    | <([\dA-Fa-f\s]*)>
    | /([^\s/<>\[\]()%]*)
    | (\[|<<)
    | (\]|>>)
    | (\()
    | %[^\r\n]* | [\0+-] | \Z
    | (.)
    )""",
    re.VERBOSE | re.DOTALL,
)
_NUMBER, _OPERATOR, _HEX, _NAME, _OPEN, _CLOSE, _STRING, _OTHER = range(1, 9)
_IN_STRING = re.compile(rb"\\.|[()]", re.DOTALL)
_ESCAPE = re.compile(rb"\\(?:([0-7]{1,3})|(\r\n|.))", re.DOTALL)
_ESCAPED = {b"n": b"\n", b"r": b"\r", b"t": b"\t", b"b": b"\b", b"f": b"\f", b"\n": b"", b"\r": b"", b"\r\n": b""}
_NAME_ESCAPE = re.compile(rb"#([\dA-Fa-f]{2})")
_END_OF_IMAGE = re.compile(rb"EI(?=\s[\s -~]{8}|[\s -~]{0,8}\Z)")
_CONSTANTS = (b"true", b"false", b"null")


def operators(content: bytes) -> Iterator[tuple[bytes, list[Any]]]:
    """Yields (operator, operands). Strings are bytes, names are str, and arrays and dictionaries are lists."""
    operands: list[Any] = []
    outer: list[list[Any]] = []
    position = 0
    while position < len(content) and (token := _TOKEN.match(content, position)):
        position, kind = token.end(), token.lastindex
        if kind == _NUMBER:
            operands.append(float(token[kind]))
        elif kind == _OPERATOR and token[kind] not in _CONSTANTS:
            if outer:
                raise ValueError("an array is not closed")
            if token[kind] == b"ID":
                position = end.end() if (end := _END_OF_IMAGE.search(content, position)) else len(content)
            yield token[kind], operands
            operands = []
        elif kind == _HEX:
            digits = b"".join(token[kind].split())
            operands.append(bytes.fromhex(digits.decode() + "0" * (len(digits) % 2)))
        elif kind == _STRING:
            string, position = _string(content, position)
            operands.append(string)
        elif kind == _NAME:
            name = _NAME_ESCAPE.sub(lambda code: bytes([int(code[1], 16)]), token[kind])
            operands.append(name.decode(errors="replace"))
        elif kind == _OPEN:
            outer.append(operands)
            operands = []
        elif kind == _CLOSE:
            outer[-1].append(operands)
            operands = outer.pop()
        elif kind == _OTHER:
            raise ValueError("not a content stream")


def _string(content: bytes, start: int) -> tuple[bytes, int]:
    depth = 1
    for found in _IN_STRING.finditer(content, start):
        depth += (found[0] == b"(") - (found[0] == b")")
        if not depth:
            return _ESCAPE.sub(_unescaped, content[start : found.start()]), found.end()
    raise ValueError("a string is not closed")


def _unescaped(escape: re.Match[bytes]) -> bytes:
    return bytes([int(escape[1], 8) & 0xFF]) if escape[1] else _ESCAPED.get(escape[2], escape[2])
