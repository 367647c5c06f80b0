"""Which defects are open, and what closes one."""
