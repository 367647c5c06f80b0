"""Set up, then run the quick tests: python3 scripts/test.py [--all] [PYTEST OPTIONS]"""

from pythons import require_suitable_python

if __name__ == "__main__":
    require_suitable_python()
    from bootstrap import run_tests

    run_tests()
