"""Makes the report file, for the page, the API and the command."""

import re
from typing import NamedTuple

from django.utils.translation import override

from mining.documents.formats import draw
from mining.fleet.rates.scope import Scope
from mining.fleet.refresh.freshness import Fleet
from qizhongjixie.accounts.models import User
from qizhongjixie.messages import Message, Refusal

LONGEST_GROUP = 40


class Report(NamedTuple):
    content: bytes
    name: str


def make_report(fleet: Fleet, scope: Scope, file_format: str, language: str, user: User | None = None) -> Report:
    """Uses the stored figures without waiting for a job, and says if they are stale. No `user` means an admin."""
    if not fleet.has_figures:
        raise Refusal(Message("There are no records to report on yet."))
    from mining.documents.report.outline import describe_report

    with override(language):
        content = draw(describe_report(fleet, scope, user), file_format)
    return Report(content, f"{_stem(scope)}-{language}.{file_format}")


def _stem(scope: Scope) -> str:
    days = scope.parameters().get("period") or f"{scope.date_from or ''}_{scope.date_to or ''}".strip("_") or "all"
    group = re.sub(r"\W+", "-", " ".join(scope.group.values()))[:LONGEST_GROUP].strip("-")
    return "-".join(filter(None, ("crane-report", days, group)))
