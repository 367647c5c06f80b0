"""How often the matcher is right on model-labelled phrases that it was not tuned to, and how fast it is.

    python -m benchmarks.matcher [SET.tsv [--misses]] [--speed]

A set has a heading row, then what is expected and the phrase. Expected are "none", or defects joined by "+". A defect
is "unplaced", an attribute ("track") or an item ("hook"), and one that was put right ends in ":fixed".
"""

import argparse
import csv
import time
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import cycle, islice
from pathlib import Path

from inspections.language.catalogue import shipped_catalogue
from inspections.language.matcher.matching import Match, Matcher, Reading

PHRASES = Path(__file__).resolve().parent.parent / "tests/inspections/language/phrases"
# Whoever changes the matcher must not read this set or its misses. The other sets shaped it, and so measure nothing.
HELD_OUT = PHRASES / "held_out.tsv"
TIMED_TEXTS = 100_000
FIXED = ":fixed"

Labelled = tuple[set[str], str]


def labelled_phrases(path: Path) -> list[Labelled]:
    with path.open(encoding="utf-8", newline="") as file:
        rows = list(csv.reader(file, delimiter="\t", quoting=csv.QUOTE_NONE))[1:]
    return [(set(expected.split("+")), phrase) for expected, phrase in rows]


def readings(matcher: Matcher, phrase: str) -> list[Reading]:
    return [matcher.read(piece) for piece in matcher.split(phrase)]


def is_reported(match: Match) -> bool:
    """The sets label what was not inspected as they do a defect: neither may be read as sound."""
    return match.is_defect or match.not_inspected


def is_falsely_cleared(expected: set[str], found: list[Reading]) -> bool:
    """No defect is left open although one is, or an open one's item is only read as sound or put right.

    A defect that was put right, and is read as none, counts too.
    """
    matches = [each.match for each in found]
    still_open = {label for label in expected - {"none"} if not label.endswith(FIXED)}
    left_open = {match.item for match in matches if is_reported(match) and not match.rectified}
    if not still_open:
        return expected != {"none"} and not any(match.is_defect for match in matches)
    return not left_open or bool(still_open & {match.item for match in matches} - left_open)


def checks(matcher: Matcher, expected: set[str], phrase: str) -> Iterator[tuple[str, bool]]:
    """Each measure that applies to a phrase, and whether the phrase counts towards it."""
    found = readings(matcher, phrase)
    defects = [each.match for each in found if is_reported(each.match)]
    if expected == {"none"}:
        yield "good news queued or counted as a defect", bool(defects)
        return
    yield "defects falsely sound or put right", is_falsely_cleared(expected, found)
    fixed = sum(label.endswith(FIXED) for label in expected)
    if fixed == len(expected):
        yield "repairs queued or left open", not all(match.rectified for match in defects)
    items = {label.removesuffix(FIXED) for label in expected}
    attributes = {item.attribute if (item := matcher.catalogue.find(key)) else key for key in items}
    yield "attribute missed", {match.attribute or "unplaced" for match in defects} != attributes
    yield "item missed", {match.item or match.attribute or "unplaced" for match in defects} != items
    if not fixed:
        yield "open defects queued", any(each.doubt for each in found)


def scores(matcher: Matcher, phrases: Iterable[Labelled]) -> dict[str, tuple[list[str], int]]:
    """For each measure, the phrases that count towards it, and to how many it applies."""
    counted: dict[str, list[str]] = {}
    totals: Counter[str] = Counter()
    for expected, phrase in phrases:
        for measure, counts in checks(matcher, expected, phrase):
            totals[measure] += 1
            counted.setdefault(measure, []).extend([phrase] if counts else [])
    return {measure: (counted[measure], totals[measure]) for measure in sorted(totals)}


def report_accuracy(matcher: Matcher, path: Path, show_misses: bool) -> None:
    phrases = labelled_phrases(path)
    print(f"{path.name}: {len(phrases)} phrases")
    for measure, (counted, total) in scores(matcher, phrases).items():
        print(f"  {measure}: {len(counted)} of {total} ({len(counted) / total:.2%})")
        for phrase in counted if show_misses else ():
            found = (f"{each.match.item or each.match.attribute} {each.doubt}" for each in readings(matcher, phrase))
            print(f"    {phrase}: {', '.join(map(str.strip, found))}")


def report_speed(matcher: Matcher) -> None:
    phrases = [phrase for _, phrase in labelled_phrases(PHRASES / "attributes.tsv")]
    texts = [f"{phrase} ({number})" for number, phrase in enumerate(islice(cycle(phrases), TIMED_TEXTS))]
    started = time.process_time()
    for text in texts:
        readings(matcher, text)
    print(f"{len(texts):,} distinct texts split and matched in {time.process_time() - started:.1f} s of CPU")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("set", nargs="?", type=Path, default=HELD_OUT)
    parser.add_argument("--misses", action="store_true", help="list the phrases that were not read rightly")
    parser.add_argument("--speed", action="store_true", help=f"time {TIMED_TEXTS:,} distinct texts")
    options = parser.parse_args()
    if options.misses and options.set.resolve() == HELD_OUT:
        parser.error("--misses needs a set of your own: the held-out set measures nothing once its misses are known")
    started = time.process_time()
    matcher = Matcher(shipped_catalogue())
    print(f"loaded in {(time.process_time() - started) * 1000:.0f} ms of CPU")
    report_accuracy(matcher, options.set, options.misses)
    if options.speed:
        report_speed(matcher)


if __name__ == "__main__":
    main()
