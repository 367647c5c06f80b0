#!/usr/bin/env python3
"""The same command as `qizhongjixie`."""

from qizhongjixie.console import main

if __name__ == "__main__":
    main()
