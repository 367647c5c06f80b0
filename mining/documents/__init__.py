"""Documents, each described once and drawn as PDF or docx."""
