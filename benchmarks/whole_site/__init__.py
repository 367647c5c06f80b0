"""The whole site, timed through commands, pages and the API."""
