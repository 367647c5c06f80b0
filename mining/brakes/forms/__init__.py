"""The forms of the brake pages."""
