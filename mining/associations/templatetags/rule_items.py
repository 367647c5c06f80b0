from django import template
from django.utils.html import format_html
from django.utils.text import Truncator

from inspections.items import FoundItem
from mining.preprocessing.models import Dataset

register = template.Library()


@register.simple_tag
def item_link(dataset: Dataset, item: FoundItem, most: int | None = None) -> str:
    """The item's name, of at most so many characters, leading to its page if it has one."""
    name, url = Truncator(item.name).chars(most) if most else item.name, dataset.item_url(item)
    return format_html('<a href="{}">{}</a>', url, name) if url else name
