"""Opens any supported file as grids of the text that a person sees. Knows nothing of Django or cranes.

`formats` has a reader for each file format, and `grid` the result. The other modules parse dates, numbers and units,
find a grid's table, and define the questions and answers of an import.
"""
