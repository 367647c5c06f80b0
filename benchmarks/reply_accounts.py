"""How many accounts of finished and of unfinished work close their defect without a tick."""

import os
import tomllib
from pathlib import Path

import django


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "qizhongjixie.settings")
    django.setup()
    from inspections.language.vocabulary import vocabulary_of
    from mining.letters.replies.work_done import closes_by_itself

    matcher = vocabulary_of().matcher
    for label, examples in tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8")).items():
        for language, is_english in (("Chinese", False), ("English", True)):
            pairs = [
                (each, defect) for defect, own in examples.items() if defect.isascii() == is_english for each in own
            ]
            closed = [pair for pair in pairs if closes_by_itself(*pair, matcher)]
            print(f"{label}, {language}: {len(closed)} of {len(pairs)} close by themselves")
            for account, defect in pairs:
                if ((account, defect) in closed) != (label == "finished"):
                    print(f"    {'held' if label == 'finished' else 'CLOSED'}: {account} ({defect})")


if __name__ == "__main__":
    main()
