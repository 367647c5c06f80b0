"""The child process of `management/reading_ahead.py`. It exits at a bad file, which the command then reports."""

import gc
import sys
from pathlib import Path

from inspections.tabular.formats.files import open_file
from inspections.tabular.limits import read_input
from qizhongjixie.management.reading_ahead import answer

if __name__ == "__main__":
    gc.set_threshold(1_000_000)
    # Keep anything that a library prints out of the results, which go to standard output.
    answers, sys.stdout = sys.stdout.buffer, sys.stderr
    for path in map(Path, sys.argv[1:]):
        data = read_input(path)
        answers.write(answer(data, open_file(path.name, data)))
        answers.flush()
