from django.db import models


class Phrase(models.Model):
    """A distinct finding as typed, and where it belongs. Findings point here, so one change places them all."""

    key = models.BigIntegerField(unique=True)
    text = models.TextField(blank=True)
    note = models.TextField(blank=True)
    clause = models.CharField(max_length=200, blank=True)
    # The attribute that the sheet's own column or section names.
    section = models.CharField(max_length=20, blank=True)
    # The sheet gives this item a result of its own, rather than describing it in words.
    stated = models.BooleanField()

    attribute = models.CharField(max_length=20, blank=True)
    item = models.CharField(max_length=64, blank=True)
    is_defect = models.BooleanField()
    rectified = models.BooleanField()

    def __str__(self) -> str:
        return self.text or self.clause or self.note
