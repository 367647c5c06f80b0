from collections import Counter

from inspections.frames.loading import load_records
from inspections.groups.models import Grouping, GroupValue
from inspections.groups.names import group_code, members
from inspections.language.record_kinds import RecordKind
from inspections.models import Inspection
from inspections.records.search_masks import matching
from inspections.search.records import INDEXER


def groups_in_use():
    """By report number. The filters and the stored counts must tell the same as the loaded records."""
    records, current = load_records(), Inspection.objects.current()
    numbers = dict(current.values_list("pk", "report_no"))
    ids = records.inspections["id"].tolist()
    stated = {pk: row.dropna().to_dict() for pk, (_, row) in zip(ids, records.groups.iterrows(), strict=True)}
    pairs = [(pk, name, each) for pk, own in stated.items() for name in own for each in members(name, own[name])]
    counts = Counter((name, value) for _, name, value in pairs)
    values = GroupValue.objects.filter(grouping__is_used=True).exclude(records=0)
    assert {(each.grouping.name, each.text): each.records for each in values} == counts
    used = Grouping.objects.filter(is_used=True).exclude(records=0)
    assert dict(used.values_list("name", "records")) == Counter(name for own in stated.values() for name in own)
    for group in counts:
        found = matching(INDEXER.current(), list(RecordKind), {"group": group_code(dict([group]))})
        assert set(found.nonzero()[0]) == {pk for pk, *own in pairs if tuple(own) == group}
    return {numbers[pk]: own for pk, own in stated.items()}
