"""Which cranes to inspect next, and why."""
