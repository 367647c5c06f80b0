from collections.abc import Mapping
from typing import Any

from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from qizhongjixie.translations import say


class StrictSerializer(serializers.Serializer):
    """Refuses a key that it does not know: a misspelt option would otherwise give the default's result."""

    def to_internal_value(self, data: Any) -> Any:
        if isinstance(data, Mapping) and (unknown := [name for name in data if name not in self.fields]):
            message = _("There is no such field. The fields are: %(names)s.") % {"names": ", ".join(self.fields)}
            raise serializers.ValidationError({name[:100]: [message] for name in unknown[:10]})
        return super().to_internal_value(data)


class MessageField(serializers.CharField):
    """A `Message`, or a stored one, in the language that Accept-Language asks for."""

    def __init__(self, **options: Any) -> None:
        super().__init__(read_only=True, **options)

    def to_representation(self, value: Any) -> str:
        return say(value)


@extend_schema_field({"type": "object", "additionalProperties": {"type": "integer"}})
class CountsField(serializers.ReadOnlyField):
    """Counts by name, stored as an object or as pairs."""

    def to_representation(self, value: Any) -> dict[str, int]:
        return dict(value)


def id_field(rows: Any) -> serializers.PrimaryKeyRelatedField:
    return serializers.PrimaryKeyRelatedField(queryset=rows, pk_field=serializers.IntegerField())


def username_field() -> serializers.CharField:
    return serializers.CharField(source="user.username", allow_null=True, help_text="Null for a command.")


def texts_field(**options: Any) -> serializers.ListField:
    return serializers.ListField(child=serializers.CharField(max_length=200), max_length=1000, **options)
