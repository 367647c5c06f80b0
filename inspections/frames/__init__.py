"""The stored records as DataFrames, for everything that analyses them."""
