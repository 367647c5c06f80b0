"""How the reader does on simulated inspection files whose true records are known.

    python -m benchmarks.reader [--first-seed N] [--files N] [--planted | --damaged] [--keep DIR]
    python -m benchmarks.reader --show SEED [--planted | --damaged]

A file is read rightly, asked about, refused, or misread. With --planted, each ordinary file gets one more defect in
an odd place, which is found, asked about, refused, or lost. It is masked if the file without it gets the same response.
With --damaged, each has a slip of the hand, and is misread if it loses a defect, invents a pass or mixes up rows.
Seeds below 450 are in the test suite. Measure on seeds that the reader was not mended on.
"""

import argparse
import re
from collections import Counter
from pathlib import Path

from tests.inspections.reader.simulated.damage import damage
from tests.inspections.reader.simulated.generator import SimulatedFile, generate
from tests.inspections.reader.simulated.judge import Outcome, is_masked, judge, judge_damaged, judge_planted
from tests.inspections.reader.simulated.planter import plant

KINDS = ("right", "asked", "refused", "misread", "crashed")
PLANTED_KINDS = ("found", "asked", "masked", "refused", "lost", "crashed")
DAMAGED_KINDS = ("safe", *KINDS[1:])
FAULTS = ("refused", "misread", "lost", "crashed")
COMMONEST_QUESTIONS = 12


def trial(seed: int, change: str) -> tuple[SimulatedFile, Outcome]:
    if change == "damaged":
        damaged = damage(seed)
        return damaged.file, judge_damaged(damaged)
    if change == "planted":
        planting = plant(seed)
        outcome = judge_planted(planting)
        return planting.file, outcome._replace(kind="masked") if is_masked(planting, outcome) else outcome
    file = generate(seed)
    return file, judge(file)


def keep(file: SimulatedFile, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    (folder / f"{file.seed}{Path(file.name).suffix}").write_bytes(file.to_bytes())


def report_tallies(outcomes: list[Outcome], kinds: tuple[str, ...]) -> None:
    counts = Counter(outcome.kind for outcome in outcomes)
    shares = (f"{counts[kind]} {kind} ({counts[kind] / len(outcomes):.1%})" for kind in kinds)
    print(f"{len(outcomes)} files: {', '.join(shares)}")


def question_pattern(text: str) -> str:
    """Without its quotations and numbers, so that like questions are counted together."""
    return re.sub(r"\d+", "N", re.sub(r'“[^”]*”|"[^"]*"', "“…”", text))


def report_questions(ordinary: list[Outcome]) -> None:
    counts = [len(outcome.questions) for outcome in ordinary if outcome.kind in ("right", "asked")]
    none, one = (sum(count <= most for count in counts) / len(ordinary) for most in (0, 1))
    print(f"{len(ordinary)} ordinary files: {none:.1%} right with no question, {one:.1%} with at most one")
    patterns = Counter(pattern for each in ordinary for pattern in sorted(set(map(question_pattern, each.questions))))
    for pattern, files in patterns.most_common(COMMONEST_QUESTIONS):
        print(f"  {files:4} files: {pattern}")


def show_file(file: SimulatedFile) -> None:
    print(f"{file.name}: {file}")
    for sheet in file.shown_sheets():
        print(f"\n[{sheet.name}]")
        for number, row in enumerate(sheet.rows, 1):
            cells = []
            for cell in row.cells:
                text = {"left": "<", "up": "^"}.get(cell.merged, cell.text.replace("\n", "\\n"))
                cells.append(text + (f" [comment: {cell.comment}]" if cell.comment else ""))
            print(f"{number:3} {' | '.join(cells)}{' [hidden]' * row.hidden}{' [struck]' * row.struck}")
    if drawn := file.style.symbol_font or file.style.mark_format:
        print(f"\nAny ticks and crosses are stored as {drawn}")
    print("\nTruth")
    for inspection in file.truth:
        stated = inspection.stated
        marks = [f"{mark.state} {mark.names[0]}" for mark in stated.marks if mark.state != "P"]
        print(f"  {inspection.date} {stated.fields} {marks + sorted(stated.phrases)}")


def show(seed: int, change: str) -> None:
    file, outcome = trial(seed, change)
    show_file(file)
    if change == "planted":
        planting = plant(seed)
        print(f"\nPlanted {planting.phrase!r} {planting.place}")
    print(f"\nOutcome: {outcome.kind}", *(outcome.questions or [outcome.detail]), sep="\n  ")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--first-seed", type=int, default=1000, metavar="N")
    parser.add_argument("--files", type=int, default=2000, metavar="N")
    for change, text in (("planted", "plant a defect in each file"), ("damaged", "make a slip in each file")):
        parser.add_argument(f"--{change}", dest="change", action="store_const", const=change, default="", help=text)
    parser.add_argument("--keep", type=Path, metavar="DIR", help="write the files that are listed into this folder")
    parser.add_argument("--show", type=int, metavar="SEED", help="print one file's rows, truth and outcome")
    options = parser.parse_args()
    if options.show is not None:
        show(options.show, options.change)
        return
    outcomes, ordinary = [], []
    for seed in range(options.first_seed, options.first_seed + options.files):
        file, outcome = trial(seed, options.change)
        outcomes.append(outcome)
        if file.ordinary:
            ordinary.append(outcome)
        if outcome.kind in FAULTS:
            print(f"{outcome.kind}: {file}: {outcome.detail}")
            if options.keep:
                keep(file, options.keep)
    report_tallies(outcomes, {"planted": PLANTED_KINDS, "damaged": DAMAGED_KINDS}.get(options.change, KINDS))
    if ordinary and not options.change:
        report_questions(ordinary)


if __name__ == "__main__":
    main()
