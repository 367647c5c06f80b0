"""Import the modules named, and nothing else."""

import sys
from contextlib import suppress
from importlib import import_module

if __name__ == "__main__":
    for name in sys.argv[1:]:
        # The list has optional modules that were tried and missed, and Django's that need a configured site.
        with suppress(Exception):
            import_module(name)
