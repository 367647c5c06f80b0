"""Which rules to trust, where a row is an inspection, cranes recur, and not every item was tested."""
