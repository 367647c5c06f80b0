"""Import the modules named, and nothing else."""

import sys
from importlib import import_module

import django
from django.conf import settings

if __name__ == "__main__":
    # Some of Django's modules can be imported only once it is set up.
    settings.configure(INSTALLED_APPS=[f"django.contrib.{name}" for name in ("auth", "contenttypes", "sessions")])
    django.setup()
    for name in sys.argv[1:]:
        import_module(name)
