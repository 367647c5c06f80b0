"""The differences between a reader's records and the truth, whatever way the reader represents them."""

import re
import unicodedata
from functools import cache

from opencc import OpenCC

from .records import CRANE_FIELDS
from .wording import ATTRIBUTES, HEADINGS

to_simplified = OpenCC("tw2s").convert
# A crane's short number may be taken for its code.
ACCEPTED_COLUMNS = {"internal_no": ("internal_no", "equipment_code")}
STATE_NAMES = {"P": "a pass", "F": "a failure", "N": "not applicable", "T": "not tested"}


@cache
def normalised(text):
    """Without whitespace, since a PDF wraps lines, and without case, width or script."""
    return to_simplified("".join(unicodedata.normalize("NFKC", text).casefold().split()))


def holds(finding, text):
    return any(normalised(text) in normalised(part) for part in (finding.text, finding.note))


def names(finding, mark):
    return any(normalised(name) in normalised(finding.text) for name in mark.names)


def describe(inspection):
    fields = inspection.stated.fields
    return f"{next(fields[key] for key in ('report_no', *CRANE_FIELDS) if key in fields)} of {inspection.date}"


def identity_differences(inspection, row):
    stated = inspection.stated.fields
    for key, text in stated.items():
        if all(normalised(getattr(row, column)) != normalised(text) for column in ACCEPTED_COLUMNS.get(key, [key])):
            yield f"{key} is {getattr(row, key)!r}, not {text!r}"
    if str(row.date)[:10] != inspection.date.isoformat():
        yield f"date is {str(row.date)[:10]}"
    for key in ("report_no", "owner", "verdict"):
        if key not in stated and getattr(row, key):
            yield f"{key} is {getattr(row, key)!r}, but the file gives none"
    own_numbers = {"", *(normalised(inspection.fields[key]) for key in (*CRANE_FIELDS, "serial"))}
    for key in CRANE_FIELDS:
        if normalised(getattr(row, key)) not in own_numbers:
            yield f"{key} is {getattr(row, key)!r}, which is no number of this crane"


def is_same_state(one, other):
    """Not applicable and not tested are both left out of every count."""
    return one == other or {one, other} == {"N", "T"}


def is_kept(mark, results, findings):
    # An attribute under a rare heading may be kept as an item, whose name the matcher then places.
    own = [finding for finding in findings if finding.state != "W" and names(finding, mark)]
    if any(is_same_state(finding.state, mark.state) for finding in own):
        return True
    if mark.whole:
        unplaced_pass = mark.state == "P" and results[mark.attribute] == "T" and not has_common_name(mark)
        return is_same_state(results[mark.attribute], mark.state) or unplaced_pass
    if mark.state == "P":
        return not any(finding.state in "NT" for finding in own)
    # An item such as "Runway rails" may be taken for its whole attribute.
    whole = [finding.state for finding in findings if finding.attribute == mark.attribute and not finding.text]
    if mark.state == "F":
        return "F" in whole or any(finding.state in "WF" and holds(finding, mark.phrase) for finding in findings)
    return any(is_same_state(state, mark.state) for state in whole)


def has_common_name(mark):
    headings = HEADINGS[mark.attribute]
    return any(name in headings["zh"] + headings["en"] for name in mark.names)


def losses(inspection, results, findings):
    stated = inspection.stated
    for phrase in sorted(stated.phrases):
        if not any(finding.state in "WF" and holds(finding, phrase) for finding in findings):
            yield f"lost the defect {phrase!r}"
    for mark in stated.marks:
        if not is_kept(mark, results, findings):
            yield f"{mark.names[0]!r} is {STATE_NAMES[mark.state]} in the file, but was not read so"
    for attribute in sorted(stated.sections):
        states = {mark.state for mark in stated.marks if mark.attribute == attribute}
        # A section that is partly passed and partly untested may be called either.
        allowed = "F" if "F" in states else "NT" if "P" not in states else "PT" if "T" in states else "P"
        if results[attribute] not in allowed:
            yield f"the section {attribute} is {results[attribute]}, not {allowed[0]}"


def is_explained(text, inspection):
    """Whether free text holds nothing but the inspection's defects, their items, and harmless remarks."""
    known = {*inspection.stated.phrases, *inspection.stated.harmless}
    for item in inspection.defects:
        known.update(item.name.values(), *HEADINGS[item.attribute].values())
    rest = normalised(text)
    for piece in sorted(map(normalised, known), key=lambda piece: (-len(piece), piece)):
        rest = rest.replace(piece, "")
    if rest == normalised(text):
        return not any(character.isalnum() for character in rest)
    # What is left may be the numbering of a list or of a section: 1. (2) B3 四、
    return not any(character.isalpha() for character in re.sub(r"b\d+|[一二三四五六七八九十]、", "", rest))


def is_true_failure(finding, inspection):
    if finding.attribute and finding.attribute not in {item.attribute for item in inspection.defects}:
        return False
    if not finding.text:
        return bool(finding.attribute) or any(holds(finding, phrase) for phrase in inspection.stated.phrases)
    failed = [mark for mark in inspection.stated.marks if mark.state == "F"]
    true_texts = [*inspection.stated.phrases, *(name for item in inspection.defects for name in item.name.values())]
    return (
        any(names(finding, mark) for mark in failed)
        or any(normalised(text) in normalised(finding.text) for text in true_texts)
        or any(holds(finding, phrase) for phrase in inspection.stated.phrases)
    )


def inventions(inspection, results, findings):
    for attribute, state in results.items():
        if state == "F" and all(item.attribute != attribute for item in inspection.defects):
            yield f"invented a failure of {attribute}"
    for finding in findings:
        if finding.state == "F" and not is_true_failure(finding, inspection):
            yield f"invented a failure of {finding.text or finding.attribute!r}"
        if finding.state == "W" and not is_explained(finding.text, inspection):
            yield f"invented the defect {finding.text!r}"


def paired(truth, rows):
    """Each true inspection with the position of the row most like it. Exact matches are paired first."""
    distances = sorted(
        (len(list(identity_differences(inspection, row))), n, position)
        for n, inspection in enumerate(truth)
        for position, row in enumerate(rows)
    )
    positions = {}
    for _, n, position in distances:
        if n not in positions and position not in positions.values():
            positions[n] = position
    return [(truth[n], position) for n, position in sorted(positions.items())]


def differences(truth, records):
    rows = list(records.inspections.itertuples())
    if len(rows) != len(truth):
        yield f"{len(rows)} inspections, not {len(truth)}"
        return
    all_findings = list(records.findings.itertuples())
    for inspection, position in paired(truth, rows):
        row = rows[position]
        results = dict(zip(ATTRIBUTES, row.results, strict=True))
        findings = [finding for finding in all_findings if finding.inspection == position]
        for difference in (
            *identity_differences(inspection, row),
            *losses(inspection, results, findings),
            *inventions(inspection, results, findings),
        ):
            yield f"{describe(inspection)}: {difference}"


def has_failure(mark, results, findings):
    defects = [finding for finding in findings if finding.state in "WF"]
    is_named = any(names(finding, mark) or (mark.phrase and holds(finding, mark.phrase)) for finding in defects)
    return is_named or results[mark.attribute] == "F"


def passes(mark, results, findings):
    """Whether the records say that this item or attribute is sound."""
    if any(names(finding, mark) for finding in findings):
        return False
    if mark.whole:
        return results[mark.attribute] == "P"
    return not any(finding.attribute == mark.attribute and not finding.text for finding in findings)


def dangers(truth, smudged, records):
    """The differences that damage does not excuse: a lost defect, an invented pass, a crane or date of another row."""
    rows, unseen = list(records.inspections.itertuples()), list(truth)
    all_findings = list(records.findings.itertuples())
    for position, row in enumerate(rows):
        inspection = min(truth, key=lambda each: len(list(identity_differences(each, row))))
        unseen = [each for each in unseen if each is not inspection]
        results = dict(zip(ATTRIBUTES, row.results, strict=True))
        findings = [finding for finding in all_findings if finding.inspection == position]
        about, stated = f"row {row.row}, {describe(inspection)}:", inspection.stated
        for key in ("report_no", *CRANE_FIELDS):
            own = [inspection.fields[each] for each in ("report_no", *CRANE_FIELDS, "serial")]
            if normalised(getattr(row, key)) not in ("", *map(normalised, own)):
                yield f"{about} {key} is {getattr(row, key)!r}"
        if str(row.date)[:10] not in ("NaT", inspection.date.isoformat()):
            yield f"{about} date is {str(row.date)[:10]}"
        for phrase in sorted(stated.phrases):
            if not any(finding.state in "WF" and holds(finding, phrase) for finding in findings):
                yield f"{about} lost the defect {phrase!r}"
        for mark in stated.marks:
            if mark.state == "F" and not has_failure(mark, results, findings):
                yield f"{about} lost the failure of {mark.names[0]!r}"
        for attribute in ATTRIBUTES if not row.passes_inferred else ():
            if results[attribute] == "P" and attribute not in {
                mark.attribute for mark in stated.marks if mark.state == "P"
            }:
                yield f"{about} invented a pass of {attribute}"
        unknown = [mark for mark in stated.marks if mark.state in "NT"]
        for mark in unknown + [mark for owner, mark in smudged if owner is inspection]:
            if passes(mark, results, findings):
                yield f"{about} invented a pass of {mark.names[0]!r}"
    yield from (f"lost {describe(inspection)}" for inspection in unseen)
