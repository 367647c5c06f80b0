"""Fault diagnosis of mine-hoist disc brakes."""
