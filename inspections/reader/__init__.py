"""Turns the sheets of a file into records, or into questions for the user. No Django.

`reading.py` runs the stages: `layouts` finds the tables, `planning` decides what each column holds, `executor` builds
the records, and `audit` checks that nothing was lost or misread.
"""
