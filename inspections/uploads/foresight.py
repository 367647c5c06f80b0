"""What an import would change and how its findings would be placed, for the preview."""

from typing import Any

import numpy as np
import pandas as pd

from inspections.catalogue.attributes import ATTRIBUTES, State
from inspections.catalogue.store import current_matcher
from inspections.importing.findings import split_findings
from inspections.importing.identity import FINDING_FIELDS, distinct_rows
from inspections.importing.plan import Keyed, Plan
from inspections.keys import folded
from inspections.models import Inspection
from inspections.sheets.records import DATE_FIELDS, TEXT_FIELDS, WRITTEN, Records
from qizhongjixie.jobs.progress import SILENT

MOST_CHANGES = 50
MOST_FINDINGS = 30


def changes_in(keyed: Keyed, plan: Plan) -> list[dict[str, Any]]:
    """The first changed inspections, each with its differences as [field, before, after]."""
    positions = np.flatnonzero(plan.changed)[:MOST_CHANGES]
    stored = Inspection.objects.prefetch_related("findings__phrase").in_bulk(plan.stored_id[positions].tolist())
    findings = keyed.records.findings
    findings = findings[findings["inspection"].isin(positions) & findings["state"].isin([WRITTEN, State.FAIL.value])]
    changes = []
    for position in positions:
        before, after = stored[plan.stored_id[position]], keyed.records.inspections.iloc[position]
        cells = distinct_rows(findings.loc[findings["inspection"] == position, FINDING_FIELDS])[1]
        was = {finding.phrase.text or finding.phrase.clause for finding in before.findings.all()} - {""}
        now = {piece.text or piece.clause for cell in split_findings(cells, SILENT) for piece in cell} - {""}
        values = [
            *(
                (name, getattr(before, "verdict_text" if name == "verdict" else name), after[name])
                for name in TEXT_FIELDS
            ),
            *((name, str(getattr(before, name) or ""), _day(after[name])) for name in DATE_FIELDS),
            *zip(ATTRIBUTES, before.results, after["results"], strict=True),
            ("finding", "; ".join(sorted(was - now)), "; ".join(sorted(now - was))),
        ]
        differences = [[name, old, new] for name, old, new in values if folded(old) != folded(new)]
        changes.append({"id": before.pk, "name": str(before), "row": int(after["row"]), "differences": differences})
    return changes


def commonest_findings(records: Records) -> list[dict[str, Any]]:
    cells = records.findings[records.findings["state"].isin([WRITTEN, State.FAIL.value])]
    codes, distinct = distinct_rows(cells.loc[cells["text"] != "", FINDING_FIELDS])
    commonest = np.argsort(-np.bincount(codes), kind="stable")[:MOST_FINDINGS]
    pieces = dict.fromkeys(piece for cell in split_findings([distinct[n] for n in commonest], SILENT) for piece in cell)
    matcher, findings = current_matcher(), []
    for typed in list(pieces)[:MOST_FINDINGS]:
        match = matcher.match(
            typed.text, clause=typed.clause, attribute=typed.section, note=typed.note, stated=typed.stated
        )
        findings.append(
            {"text": typed.text, "attribute": match.attribute, "item": match.item, "is_defect": match.is_defect}
        )
    return findings


def _day(value: Any) -> str:
    return "" if pd.isna(value) else str(value.date())
