"""Draws a document as a PDF, with ReportLab."""
