"""The lists of cranes and open defects, with their filters, counts and downloads."""
