"""Files as people keep them: bytes -> grid -> layout -> records. No Django."""
