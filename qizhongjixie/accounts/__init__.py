"""Users, roles and audit events."""
