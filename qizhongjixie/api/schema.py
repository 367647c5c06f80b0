from typing import Any

from drf_spectacular.openapi import AutoSchema

from qizhongjixie.accounts.access import ability_for
from qizhongjixie.accounts.roles import ABILITIES
from qizhongjixie.api import authentication  # noqa: F401 - registers the token scheme
from qizhongjixie.api.errors import ErrorSerializer


class SchemaWithErrors(AutoSchema):
    """Each operation also gives the shape of its errors, and the roles that may call it."""

    def get_summary(self) -> str:
        return super().get_description().partition("\n")[0].partition(". ")[0].removesuffix(".")

    def get_description(self) -> str:  # type: ignore[override]
        ability = ability_for(self.view, self.method)
        roles = ", ".join(role for role, abilities in ABILITIES.items() if ability in abilities)
        return f"{super().get_description()}\n\nRoles: {roles}."

    def _get_response_bodies(self, direction: Any = "response") -> Any:
        error = {"schema": self.resolve_serializer(ErrorSerializer, direction).ref}
        refused = {"description": "The request was refused.", "content": {"application/json": error}}
        busy = refused | {"description": "Nothing was stored. Send it again after the seconds in Retry-After."}
        return super()._get_response_bodies(direction) | {"4XX": refused, "503": busy}
