from pathlib import Path

from django.apps import AppConfig
from django.conf import settings

from qizhongjixie.translations import compile_if_stale


class SiteConfig(AppConfig):
    name = "qizhongjixie"

    def ready(self) -> None:
        compile_if_stale(Path(settings.LOCALE_PATHS[0]))
