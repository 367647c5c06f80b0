from django import template

from inspections.groups.models import waiting_offers
from inspections.groups.names import grouping_label
from inspections.records import describing, families
from qizhongjixie.jobs.models import Job

register = template.Library()
register.filter("counted", families.counted)
register.filter("counted_as_stored", families.counted_as_stored)
register.filter("all_counted", families.all_counted)
register.filter("in_words", describing.in_words)
register.filter("grouping_label", grouping_label)
register.filter("error_for", Job.error_for)


@register.simple_tag
def waiting_name_pairs() -> int:
    return waiting_offers().count()
