"""Set up, then run the tests: python3 scripts/test.py [PYTEST OPTIONS]"""

import os
import sys

from bootstrap import ROOT, hand_over, prepare

if __name__ == "__main__":
    python = prepare("test", *(["mysql"] if os.environ.get("QZJX_TEST_MYSQL_URL") else []))
    os.chdir(ROOT)
    hand_over([python, "-m", "pytest", *sys.argv[1:]])
