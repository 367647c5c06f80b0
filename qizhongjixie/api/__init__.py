"""What every part of the API shares: tokens, errors, paging, jobs and the schema."""
