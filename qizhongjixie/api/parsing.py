import json
from typing import Any

from django.utils.translation import gettext as _
from rest_framework.exceptions import ParseError
from rest_framework.parsers import JSONParser


class StorableJSONParser(JSONParser):
    """Refuses what Python's reader lets through and no database takes: half of a surrogate pair, or 1e999."""

    def parse(self, stream: Any, media_type: str | None = None, parser_context: Any = None) -> Any:
        data = super().parse(stream, media_type, parser_context)
        try:
            json.dumps(data, ensure_ascii=False, allow_nan=False).encode()
        except ValueError:
            raise ParseError(_("The JSON holds a broken character or an infinite number.")) from None
        return data
