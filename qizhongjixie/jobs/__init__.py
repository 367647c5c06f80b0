"""The job row: enqueue, claim, progress, cancel and recover."""
