"""Whether a heading or an item's name is that of a part of a crane."""

import re

from inspections.language.headings.meanings import attribute_hinted, attribute_named
from inspections.language.matcher.lexicon import Role
from inspections.language.vocabulary import Vocabulary

_WORD = re.compile(r"[\u4e00-\u9fff]{2}|[^\W\d_]{3}")
_IN_A_NAME = frozenset({Role.NAME, Role.FILLER, Role.CONJUNCTION, Role.COMMA, Role.APPARATUS})


def is_part(name: str, vocabulary: Vocabulary) -> bool:
    """Whether the name is a part and nothing more. Under 吊钩更换 or 钢丝绳断丝, a tick may not mean a pass."""
    words = vocabulary.matcher.words(name)
    return all(word.role in _IN_A_NAME for word in words) and any(
        word.thing and word.thing.item and word.thing.attribute != "documents" for word in words
    )


def mentions_part(name: str, vocabulary: Vocabulary) -> bool:
    words = vocabulary.matcher.words(name)
    return bool(attribute_named(name)) or any(word.thing and word.thing.key != "crane" for word in words)


def is_own_name(heading: str, attribute: str, vocabulary: Vocabulary) -> bool:
    """Whether the heading names an item: not a code such as X3, nor a synonym of the attribute such as 安保装置."""
    if attribute_named(heading) or not _WORD.search(heading):
        return False
    return attribute_hinted(heading) != attribute or is_part(heading, vocabulary)
