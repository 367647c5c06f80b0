"""The review queue: findings and verdicts that wait for a person's word."""
