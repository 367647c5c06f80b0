from typing import Any

import django_filters
from django import forms

from qizhongjixie.pages.paging import LARGEST_ID


class IdFilter(django_filters.Filter):
    """Filters by a row's id, without listing the rows as a model choice would."""

    field_class = forms.IntegerField

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, min_value=1, max_value=LARGEST_ID, **options)
