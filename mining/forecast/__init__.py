"""Which cranes to inspect next: the chance of a defect at each one's next inspection. No Django."""
