"""What was found: equipment, uploads, inspections, findings and brake logs."""
