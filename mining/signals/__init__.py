"""Signals (defect rates that stand out), the campaigns that follow them up, and comparisons of inspectors."""
