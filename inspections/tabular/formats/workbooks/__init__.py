"""Readers of workbook formats. Each fills a `sheet.Sheet`, which makes the grid that a person would see."""
