"""Naming a piece of work by its input, so that identical work is reused."""

import hashlib
import json
from typing import Any


def fingerprint_of(*parts: Any) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()
