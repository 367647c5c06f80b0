"""When each row of a log was measured."""
