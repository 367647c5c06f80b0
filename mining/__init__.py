"""What the records mean: tables, rules, trees, diagnoses, forecasts and reports."""
