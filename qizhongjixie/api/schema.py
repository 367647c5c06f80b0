from typing import Any

from drf_spectacular.openapi import AutoSchema

from qizhongjixie.api import authentication  # noqa: F401 - registers the token scheme
from qizhongjixie.api.errors import ErrorSerializer


class SchemaWithErrors(AutoSchema):
    def _get_response_bodies(self, direction: Any = "response") -> Any:
        error = {"schema": self.resolve_serializer(ErrorSerializer, direction).ref}
        refused = {"description": "The request was refused.", "content": {"application/json": error}}
        return super()._get_response_bodies(direction) | {"4XX": refused}
