"""Readers of workbook formats. Each fills a `SheetBuilder`, which makes the grid that a person would see."""
