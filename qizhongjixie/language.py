"""The active language, for code that must not import Django."""

from collections.abc import Callable

# The site puts Django's `get_language` here when it starts.
current: Callable[[], str | None] = lambda: "en"  # noqa: E731
