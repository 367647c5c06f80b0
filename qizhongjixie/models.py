from django.db import models
from django.utils import timezone


class FilePiece(models.Model):
    """Part of a stored file. Pieces keep each statement well under MySQL's `max_allowed_packet`."""

    name = models.CharField(max_length=255)
    number = models.PositiveIntegerField()
    content = models.BinaryField()
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["name", "number"], name="one_piece_per_number")]

    def __str__(self) -> str:
        return f"{self.name} #{self.number}"
