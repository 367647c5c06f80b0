from collections import Counter

from inspections.frames import load_records
from inspections.groups.models import Grouping, GroupValue
from inspections.groups.names import members
from inspections.models import Inspection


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
        assert {each.pk for each in current.in_group(*group)} == {pk for pk, *own in pairs if tuple(own) == group}
    return {numbers[pk]: own for pk, own in stated.items()}
