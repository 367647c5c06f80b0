"""Who may do what."""

from enum import StrEnum

from django.db import models
from django.utils.translation import gettext_lazy as _


class Ability(StrEnum):
    PUBLIC = "public"  # needs no sign-in
    READ = "read"  # records, reports and downloads
    UPLOAD = "upload"  # add records and brake logs, and correct one's own
    ANNOTATE = "annotate"  # mark rules, close defects, acknowledge episodes, settle findings
    ANALYSE = "analyse"  # preprocess, train, and mine with the site's thresholds
    OVERSEE = "oversee"  # see figures by inspector
    AUDIT = "audit"  # read the audit trail
    CONFIGURE = "configure"  # thresholds, limits, the catalogue, users, and anyone's uploads


class Role(models.TextChoices):
    INSPECTOR = "inspector", _("Inspector")
    MANAGER = "manager", _("Safety manager")
    ADMIN = "admin", _("Administrator")


ABILITIES: dict[str, frozenset[Ability]] = {
    Role.INSPECTOR: frozenset({Ability.READ, Ability.UPLOAD}),
    Role.MANAGER: frozenset({Ability.READ, Ability.ANNOTATE, Ability.ANALYSE, Ability.OVERSEE, Ability.AUDIT}),
    Role.ADMIN: frozenset(Ability),
}
