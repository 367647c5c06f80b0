from typing import Any

from rest_framework import serializers

from qizhongjixie.translations import say


class MessageField(serializers.CharField):
    """A `Message`, or a stored one, in the language that Accept-Language asks for."""

    def __init__(self, **options: Any) -> None:
        super().__init__(read_only=True, **options)

    def to_representation(self, value: Any) -> str:
        return say(value)
