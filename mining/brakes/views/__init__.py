"""The brake pages."""
