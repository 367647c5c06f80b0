"""The site: settings, URLs, the Celery app and the console command."""

__version__ = "1.1.0"
