"""What stands out: stored signals, their campaigns, and inspectors against what is expected."""
