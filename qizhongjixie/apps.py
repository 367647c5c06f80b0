from pathlib import Path

from django.apps import AppConfig
from django.conf import settings

from qizhongjixie.environment import WrongSetting, unusable_folder
from qizhongjixie.translations import compile_if_stale


class SiteConfig(AppConfig):
    name = "qizhongjixie"

    def ready(self) -> None:
        from qizhongjixie import checks  # noqa: F401 - registers them

        try:
            compile_if_stale(Path(settings.LOCALE_PATHS[0]))
        except OSError as error:
            raise WrongSetting(unusable_folder(settings.DATA_DIR, error)) from None
