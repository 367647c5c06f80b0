from django import template

from inspections.groups.names import grouping_label
from inspections.records import describing, families

register = template.Library()
register.filter("counted", families.counted)
register.filter("counted_as_stored", families.counted_as_stored)
register.filter("all_counted", families.all_counted)
register.filter("in_words", describing.in_words)
register.filter("grouping_label", grouping_label)
