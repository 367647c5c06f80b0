"""What the headings and labels of a sheet mean."""
