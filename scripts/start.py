"""Set up, then serve the site: python3 scripts/start.py [--demo] [--port PORT] [--host ADDRESS]"""

import os
import sys

from bootstrap import ROOT, hand_over, prepare

if __name__ == "__main__":
    needs_mysql = os.environ.get("DATABASE_URL") and "--demo" not in sys.argv
    python = prepare(*(["mysql"] if needs_mysql else []))
    hand_over([python, ROOT / "manage.py", "serve", *sys.argv[1:]])
