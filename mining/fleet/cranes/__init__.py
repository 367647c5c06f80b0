"""Each crane's state, due dates and history."""
