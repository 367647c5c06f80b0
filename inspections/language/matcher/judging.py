"""Whether words report a defect. They do, unless they say that all is well and every word is explained."""

from collections.abc import Iterator, Sequence
from enum import Enum, auto
from itertools import pairwise, takewhile
from typing import NamedTuple

from inspections.language.catalogue import Rank
from inspections.language.matcher.lexicon import Role, Word
from inspections.language.matcher.locations import without_places
from inspections.language.matcher.qualifiers import EXPLAINED, NARROW_PRAISE, QUALIFIERS, Doubt

DENIALS = frozenset({Role.NEGATION, Role.UNSEEN})
GOOD_NEWS = frozenset({Role.SOUNDNESS, Role.APPROVAL, Role.TOLERANCE, Role.PROVISION, Role.EXEMPTION})
BAD_NEWS = frozenset(
    {Role.FAILURE, Role.DEGREE, Role.COMPARISON, Role.DOUBT, Role.REMEDY, Role.RECTIFICATION, Role.ELSEWHERE}
)

_NEUTRAL = frozenset({Role.FILLER, Role.LOCATIVE, Role.NUMBER})
_NAMING = _NEUTRAL | {Role.NAME, Role.CONJUNCTION, Role.PREPOSITION}
_HARM = frozenset({Role.DAMAGE, Role.FAILURE, Role.DEGREE, Role.REMEDY})
_MAY_REASSURE = GOOD_NEWS | DENIALS | {Role.NOTHING}
_UNEXPLAINED = frozenset({Role.UNKNOWN, Role.CONSEQUENCE})
_AFTER_PRAISE = QUALIFIERS.after_praise | QUALIFIERS.found | QUALIFIERS.piece
_IN_A_NAME = (
    QUALIFIERS.piece
    | QUALIFIERS.side
    | {"the", "all", "both", "的", "各", "号", "此 项", "该 项", "本 项", "该 机", "本 机"}
)
_PASSED_AT_A_LOAD = frozenset({"load_test", "overload_test", "load_limiter", "moment_limiter", "overload"})
_COUNTS_PARTS = frozenset({"of", "/", "个", "只", "根", "处", "套"})
_TRACES = QUALIFIERS.piece | {"现 象", "痕 迹", "迹 象", "等"}
_ADDS_TO_IT = frozenset({"and", "also", "plus", "且", "并", "并 且", "另 外"})


class Tone(Enum):
    DEFECT = auto()
    SOUND = auto()
    SEEMS_SOUND = auto()  # good news, which other words may qualify
    UNCLEAR = auto()  # may say something, such as in words that are not known
    BARE = auto()  # only names things


class Judgement(NamedTuple):
    """`at_fault` has the words without their good news, and is None if that is all there is."""

    at_fault: Sequence[Word] | None
    doubt: Doubt = Doubt.NONE


def unknown_weight(words: Sequence[Word]) -> float:
    """About how many words are unknown: a Chinese word has two characters."""
    return sum((word.end - word.start) / 2 if word.chinese else 1 for word in words if word.role is Role.UNKNOWN)


def explained(words: Sequence[Word]) -> list[Word]:
    """The same words, with those that only data/qualifiers.toml lists turned from unknown to filler."""
    return [
        Word(Role.FILLER, *word[1:]) if word.role is Role.UNKNOWN and word.spelling in EXPLAINED else word
        for word in words
    ]


def judge(words: Sequence[Word]) -> Judgement:
    roles = {word.role for word in words}
    if roles.isdisjoint(_MAY_REASSURE) and not roles.isdisjoint(_HARM):  # as most findings are, and quicker
        return Judgement(words)
    clauses = _toned_clauses(words)
    at_fault = _at_fault(words, clauses)
    return Judgement(at_fault, Doubt.NONE if at_fault is None else _doubt(clauses))


def words_at_fault(words: Sequence[Word]) -> Sequence[Word] | None:
    """The words without their good news. None if all is good news, and empty if the good news is doubtful."""
    clauses = _toned_clauses(words)
    tones = {tone for _, tone in clauses}
    return () if Tone.SEEMS_SOUND in tones and Tone.DEFECT not in tones else _at_fault(words, clauses)


def reassures(words: Sequence[Word]) -> bool:
    """Whether any of the words, taken alone, would be good news: praise that is not denied, or harm that is."""
    is_denied = has_denial = False
    for word in words:
        if (word.role in GOOD_NEWS and not is_denied) or (word.role is Role.DAMAGE and has_denial):
            return True
        is_denied = word.role in DENIALS or (is_denied and word.role is Role.FILLER)
        has_denial = is_denied or (has_denial and word.role is not Role.COMMA)
    return False


def _doubt(clauses: Sequence[tuple[Sequence[Word], Tone]]) -> Doubt:
    """Why a person should look at a defect, if at all. A bare name lists a failed item, and is in no doubt."""
    if any(tone is Tone.DEFECT and _is_plainly_bad(clause) for clause, tone in clauses):
        return Doubt.NONE
    if any(word.role is Role.UNKNOWN for clause, _ in clauses for word in clause):
        return Doubt.UNKNOWN_WORDS
    if any(_measures(clause) and not reassures(clause) for clause, _ in clauses):
        return Doubt.MEASUREMENT
    return Doubt.NONE if all(tone is Tone.BARE for _, tone in clauses) else Doubt.HEDGED


def _is_plainly_bad(clause: Sequence[Word]) -> bool:
    roles = {word.role for word in clause}
    if reassures(clause):
        return False
    if not roles.isdisjoint(_HARM):
        return True
    return roles.isdisjoint({Role.UNKNOWN, Role.DOUBT}) and not (Role.COMPARISON in roles and Role.NUMBER in roles)


def _at_fault(words: Sequence[Word], clauses: Sequence[tuple[Sequence[Word], Tone]]) -> Sequence[Word] | None:
    tones = {tone for _, tone in clauses}
    if Tone.SOUND not in tones:
        return words
    if tones <= {Tone.SOUND, Tone.BARE} and not _has_unpraised_name(clauses):
        return None
    starts = {word.start for clause, tone in clauses if tone is not Tone.SOUND for word in clause}
    rest = [word for word in words if word.start in starts]
    # 钢丝绳无断丝，但磨损严重 is still about the rope, and so is "rope OK except for a kink at the drum".
    opening = takewhile(lambda word: word.role not in (Role.DAMAGE, Role.FAILURE), explained(rest))
    if unknown_weight(list(opening)) >= 1 and rest == without_places(rest):
        return rest
    if _names_a_part(rest):
        return rest
    return without_places(words) if _names_a_part(words) else words


def _names_a_part(words: Sequence[Word]) -> bool:
    return any(word.thing and word.thing.rank for word in without_places(words))


def _toned_clauses(words: Sequence[Word]) -> list[tuple[list[Word], Tone]]:
    clauses = list(map(_with_sides_as_names, clauses_of(explained(words))))
    tones = list(map(_tone, clauses))
    if Tone.SOUND in tones:
        things = {word.thing.key for word in words if word.thing}
        for at, clause in enumerate(clauses):
            starts_sentence = at == 0 or clauses[at - 1][-1].ends_sentence
            neighbours = clauses[at if starts_sentence else at - 1 : at + 2]
            if tones[at] is Tone.SOUND and not _suits(clause, things):
                tones[at] = Tone.SEEMS_SOUND
            elif any(_is_excused(clause, neighbour) for neighbour in neighbours):
                tones[at] = Tone.SOUND
            elif tones[at] is Tone.BARE and _measures(clause) and (starts_sentence or any(map(is_item, clause))):
                tones[at] = Tone.UNCLEAR  # 接地电阻12Ω，电缆完好 passes only the cable
            elif tones[at] is Tone.BARE and _may_be_a_finding(clause):
                tones[at] = Tone.UNCLEAR
    return list(zip(clauses, tones, strict=True))


def _may_be_a_finding(bare: Sequence[Word]) -> bool:
    """Names alone may report a defect: "Contactor tips welded. All OK". Not so "Hook, OK" or "Hook checked. OK"."""
    named = [at for at, word in enumerate(bare) if word.thing]
    last_item = max((at for at in named if is_item(bare[at])), default=0)
    if not named or any(word.spelling in QUALIFIERS.checking for word in (bare[0], *bare[last_item:])):
        return False
    return bare[-1].ends_sentence or named[-1] > last_item


def _with_sides_as_names(clause: list[Word]) -> list[Word]:
    """东侧缓冲器完好 praises all of one buffer, where 缓冲器东侧完好 praises only some of it."""
    subject = next((at for at, word in enumerate(clause) if is_item(word)), 0)
    return [
        word._replace(role=Role.NAME, spelling="") if at < subject and word.spelling in QUALIFIERS.which_side else word
        for at, word in enumerate(clause)
    ]


def _suits(clause: Sequence[Word], things: set[str]) -> bool:
    """A horn may be loud, but not a gearbox."""
    return all(NARROW_PRAISE[word.spelling].suits(things) for word in clause if word.spelling in NARROW_PRAISE)


def _has_unpraised_name(clauses: Sequence[tuple[Sequence[Word], Tone]]) -> bool:
    """Whether a part is named that the good news is not about: the first of 钢丝绳，其余正常 or 灭火器，吊钩正常."""
    named: list[Word] = []
    for clause, tone in clauses:
        if tone is Tone.BARE:
            named += filter(is_item, clause)
        elif named and not _is_about(named, clause):
            return True
        else:
            named = []
    return bool(named)


def _is_about(named: Sequence[Word], clause: Sequence[Word]) -> bool:
    if clause[0].role is Role.CONTRAST or _is_lone_none(clause[0], clause):
        return False
    things = {word.thing for word in named}
    is_about_another = any(is_item(word) and word.thing not in things for word in clause)
    return not is_about_another or any(word.role is Role.CONJUNCTION for word in clause)  # "hook, rope and drum OK"


def _is_excused(clause: Sequence[Word], neighbour: Sequence[Word]) -> bool:
    """A bare verdict passes a measurement in its sentence (小于4Ω，合格), and "not applicable" excuses an absence."""
    verdict = {word.role for word in neighbour} - _NEUTRAL
    if not verdict or not verdict <= GOOD_NEWS:
        return False
    if any(word.spelling in QUALIFIERS.hedge or word.spelling in QUALIFIERS.fault for word in clause):
        return False
    roles = {word.role for word in clause} - _NAMING
    if Role.EXEMPTION in verdict:
        return roles <= DENIALS and not _measures(clause)
    if Role.COMPARISON in roles:
        roles -= {Role.COMPARISON, Role.NEGATION, Role.DAMAGE}
    is_verdict_on_it = not (clause[-1].ends_sentence and neighbour[0].start > clause[0].start)
    return _measures(clause) and not roles and is_verdict_on_it


def _measures(clause: Sequence[Word]) -> bool:
    """Whether a number follows the last part named: 间隙3mm, but not 2号吊钩."""
    return any(word.role is Role.NUMBER for word in takewhile(lambda word: not is_item(word), reversed(clause)))


def is_item(word: Word) -> bool:
    return word.role is Role.NAME and word.thing is not None and word.thing.rank > Rank.DETAIL


def clauses_of(words: Sequence[Word]) -> Iterator[list[Word]]:
    """A comma, a "but" or the end of a sentence ends a clause."""
    clause: list[Word] = []
    for word in words:
        if word.role in (Role.COMMA, Role.CONTRAST) and clause:
            yield clause
            clause = []
        if word.role is not Role.COMMA:
            clause.append(word)
        if word.ends_sentence and clause:
            yield clause
            clause = []
    if clause:
        yield clause


def phrases_of(words: Sequence[Word]) -> Iterator[list[Word]]:
    """Full stops, semicolons, brackets, dashes and colons end a phrase, as commas do."""
    phrase: list[Word] = []
    for word in words:
        if word.role is not Role.COMMA:
            phrase.append(word)
        if phrase and (word.ends_phrase or word.role is Role.COMMA):
            yield phrase
            phrase = []


def _tone(clause: Sequence[Word]) -> Tone:
    """Good news does not cover an unclear phrase beside it: "Hook OK (gap at the rail joint)"."""
    tone = _tone_as_a_whole(clause)
    if tone is Tone.SOUND and any(word.ends_phrase for word in clause[:-1]):
        tones = set(map(_tone_as_a_whole, phrases_of(clause)))
        return tone if tones.isdisjoint({Tone.UNCLEAR, Tone.SEEMS_SOUND}) else Tone.SEEMS_SOUND
    return tone


def _tone_as_a_whole(clause: Sequence[Word]) -> Tone:
    at = good_news_ends = 0
    while at < len(clause):
        role = clause[at].role
        if role is Role.DAMAGE or role is Role.NOTHING or role in DENIALS:
            at = good_news_ends = _end_of_denial(clause, at)
            if not at:
                return Tone.DEFECT
        elif role in BAD_NEWS or clause[at].spelling in QUALIFIERS.fault:
            return Tone.DEFECT
        else:
            at += 1
            if role in GOOD_NEWS and _is_plain_praise(clause, at):
                good_news_ends = at
    if good_news_ends:
        return Tone.SEEMS_SOUND if _may_say_more(clause, good_news_ends) else Tone.SOUND
    return Tone.BARE if _only_names(clause) else Tone.UNCLEAR


def _only_names(clause: Sequence[Word]) -> bool:
    """Whether it names things and says nothing of them. 制动轮上有油 and "oil on the brake" say something."""
    if not all(word.role in _NAMING and word.spelling not in QUALIFIERS.hedge for word in clause):
        return False
    if _sets_a_condition(clause):
        return False
    if _measures(clause):
        return True
    if any(word.spelling in QUALIFIERS.checking for word in clause):
        return not _puts_one_part_by_another(clause)
    return all(
        word.role is not Role.PREPOSITION and (word.role is not Role.FILLER or word.spelling in _IN_A_NAME)
        for word in clause
    )


def _puts_one_part_by_another(clause: Sequence[Word]) -> bool:
    """As in "racking installed inside the hook path", which may be the defect."""
    at = next((at for at, word in enumerate(clause) if word.role is Role.PREPOSITION), 0)
    return any(word.thing for word in clause[:at]) and any(map(is_item, clause[at:]))


def _is_plain_praise(clause: Sequence[Word], end: int) -> bool:
    """ "Walkway clear" and 配有灭火器 are good news; "clear walkway", "oil present" and 装有铁丝 are not."""
    role, following = clause[end - 1].role, _next_word(clause, end)
    if role is Role.PROVISION:
        if following is None:  # 检验标志已张贴
            return clause[end - 1].spelling.startswith("已") and any(map(is_item, clause))
        return following.thing is not None and following.thing.rank >= Rank.PART
    if role is Role.EXEMPTION:  # of papers, N/A is "not available"
        return clause[end - 1].chinese or not any(map(_is_harm_indicator, clause))
    if role is not Role.APPROVAL:
        return True
    closes = following is None or following.role is Role.CONJUNCTION or following.role in GOOD_NEWS
    if following and following.role is Role.PREPOSITION:
        closes = end > 1 and clause[end - 1].spelling not in QUALIFIERS.ambiguous
    return closes and not unknown_weight(clause[max(0, end - 4) : end])


def _may_say_more(clause: Sequence[Word], good_news_ends: int) -> bool:
    """Any word that is not explained may qualify the good news, or be another part's bad news."""
    if any(word.role in _UNEXPLAINED or word.spelling in QUALIFIERS.hedge for word in clause):
        return True
    roles = {word.role for word in clause}
    if not roles.isdisjoint(GOOD_NEWS) and _limits_the_praise(clause, good_news_ends):
        return True
    if Role.NUMBER in roles and not roles.isdisjoint(GOOD_NEWS) and _praises_only_some(clause, good_news_ends):
        return True
    named = [at for at, word in enumerate(clause) if is_item(word)]
    if not named:
        return False
    last_name = max(at for at, word in enumerate(clause[: max(good_news_ends, named[0] + 1)]) if word.role is Role.NAME)
    measured = any(word.role is Role.NUMBER for word in clause[named[0] : last_name])  # 接地电阻12Ω 绝缘良好
    return measured and clause[last_name].chinese


def _limits_the_praise(clause: Sequence[Word], good_news_ends: int) -> bool:
    if _sets_a_condition(clause) or _is_an_order(clause):
        return True
    if any(word.spelling == "有" and after.spelling in QUALIFIERS.piece for word, after in pairwise(clause)):
        return True
    is_outward = any(word.spelling in QUALIFIERS.outward for word in clause) and any(map(_is_vital_device, clause))
    if is_outward and sum(word.role in GOOD_NEWS for word in clause) == 1:  # unlike "present and working"
        return True
    rest = clause[good_news_ends:]
    is_placed = any(word.role is Role.PREPOSITION for word in rest)
    return any(  # "runs normally on e-stop"
        (word.role is Role.FILLER and word.spelling not in _AFTER_PRAISE) or (is_placed and _is_vital_device(word))
        for word in rest
    )


def _is_vital_device(word: Word) -> bool:
    return (
        word.role is Role.NAME and word.thing is not None and word.thing.is_serious and word.thing.rank is Rank.DEVICE
    )


def _sets_a_condition(clause: Sequence[Word]) -> bool:
    """ "Runs well with the door open" does, but not "runs well with no noise"."""
    return any(
        word.spelling in QUALIFIERS.condition and not (following and following.role in DENIALS)
        for word, following in zip(clause, [*clause[1:], None], strict=True)
    )


def _praises_only_some(clause: Sequence[Word], good_news_ends: int) -> bool:
    """ "3 of 4 brakes OK" and "good for 1 tonne". A test or a limiter may pass at a load: "load test OK at 110%"."""
    if any(word.role is Role.NUMBER and after.spelling in _COUNTS_PARTS for word, after in pairwise(clause)):
        return True
    last = clause[good_news_ends - 1]
    if last.ends_phrase or not any(word.role is Role.NUMBER for word in clause[good_news_ends:]):
        return False
    is_a_test = any(word.thing and word.thing.key in _PASSED_AT_A_LOAD for word in clause)
    return last.role is Role.APPROVAL or not (is_a_test or clause[good_news_ends].spelling in ("tsg", "gb"))


def _is_an_order(clause: Sequence[Word]) -> bool:
    return clause[0].spelling in QUALIFIERS.order and any(word.role is Role.NAME for word in clause)


def _next_word(clause: Sequence[Word], start: int) -> Word | None:
    return next((clause[at] for at in range(start, len(clause)) if clause[at].role not in _NEUTRAL), None)


def _end_of_denial(clause: Sequence[Word], at: int) -> int:
    """Where the good news ends that starts with this harm or denial, or 0 if it is none."""
    word, following = clause[at], _next_word(clause, at + 1)
    if word.role is Role.DAMAGE:  # "Defects: none", 缺陷：无, "wear within limits"
        if following is None:
            return 0
        end = clause.index(following, at) + 1
        if following.role is Role.TOLERANCE or _is_lone_none(following, clause):
            return end
        is_bounded = following.role is Role.NEGATION and clause[end].role is Role.COMPARISON  # 磨损未超过5%
        return end + 1 if is_bounded else 0
    if _is_lone_none(word, clause):  # but 灭火器：无 says that it is missing
        return 0 if any(other.role in (Role.NAME, Role.UNKNOWN) for other in clause) else at + 1
    return _end_of_denied_damage(clause, at)


def _is_lone_none(word: Word, clause: Sequence[Word]) -> bool:
    if word.role is Role.NOTHING:
        rest = clause[clause.index(word) + 1 :]
        return all(other.role is Role.NUMBER or other.spelling in QUALIFIERS.found for other in rest)
    return word.role in DENIALS and word is clause[-1]


def _end_of_denied_damage(clause: Sequence[Word], denial: int) -> int:
    """Where the harm that a denial covers ends: 无裂纹、变形. 0 if it denies something else: 无零位保护, 不正常."""
    end, passed_a_name = 0, False
    is_free_of = clause[denial].spelling.startswith("free")
    for at in range(denial + 1, len(clause)):
        word = clause[at]
        if word.role is Role.DAMAGE or word.spelling in QUALIFIERS.fault:
            end = at + 1
        elif word.role is Role.NAME and at == end and not word.chinese and not _is_harm_indicator(word):
            if passed_a_name and clause[at - 1].role is Role.DAMAGE:  # "no guard exposed coupling"
                return 0
            end = at + 1  # "no loose bolts or cracks"
        elif word.role is Role.NAME and _reaches_past(clause[denial], word, after_harm=bool(end)):
            passed_a_name = True
        elif word.role is Role.CONJUNCTION and end:
            if word.spelling in _ADDS_TO_IT and not is_free_of:  # "not cracked and bent"
                break
        elif not (_is_in_scope(word, follows_harm=at == end) or (at == denial + 1 and word.spelling == "有")):
            break
        is_spaced_off = word.chinese and word.thing and at + 1 < len(clause) and clause[at + 1].start > word.end
        if word.ends_phrase or is_spaced_off:  # "no horn - damaged", 未见灭火器 丢失
            break
    name = takewhile(lambda word: word.role not in (Role.PREPOSITION, *GOOD_NEWS), clause[end : end + 4])
    return 0 if any(map(_is_harm_indicator, name)) else end


def _reaches_past(denial: Word, name: Word, *, after_harm: bool) -> bool:
    """未见 and "no" reach past any name: "no rope damage". 无 only passes a detail."""
    return not after_harm and (denial.role is not Role.NEGATION or not is_item(name))


def _is_in_scope(word: Word, *, follows_harm: bool) -> bool:
    """无明显裂纹 denies the harm, but 未检查裂纹 the inspection, and 无裂纹有变形 only the first."""
    if follows_harm:
        return word.spelling in _TRACES
    return word.role is Role.DEGREE or word.spelling in QUALIFIERS.scope or word.spelling in QUALIFIERS.piece


def _is_harm_indicator(word: Word) -> bool:
    """A thing that shows or records harm. So 无故障记录 and "no wear indicator" say that it is missing."""
    return word.role is Role.APPARATUS or (word.role is Role.NAME and word.thing is not None and word.thing.tells)
