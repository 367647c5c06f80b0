"""Measured quantities, values, units and limits, as people write them."""
