from pathlib import Path
from types import ModuleType

from django.apps import AppConfig
from django.conf import settings
from django.utils.translation import get_language

from qizhongjixie import language
from qizhongjixie.environment import WrongSetting, unusable_folder
from qizhongjixie.translations import compile_if_stale


class SiteConfig(AppConfig):
    name = "qizhongjixie"

    def __init__(self, app_name: str, app_module: ModuleType | None) -> None:
        # Not in ready(): importing the models loads the default language, and Django keeps what it first loads.
        super().__init__(app_name, app_module)
        language.current = get_language
        try:
            compile_if_stale(Path(settings.LOCALE_PATHS[0]))
        except OSError as error:
            raise WrongSetting(unusable_folder(settings.DATA_DIR, error)) from None

    def ready(self) -> None:
        from qizhongjixie import checks  # noqa: F401 - registers them
