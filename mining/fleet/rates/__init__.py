"""How often inspections find defects, by item, group and period."""
