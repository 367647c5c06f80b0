from typing import Any

from django.utils.translation import gettext_lazy as _

from qizhongjixie.management.base import SiteCommand
from qizhongjixie.messages import Message
from qizhongjixie.tidying import tidy


class Command(SiteCommand):
    help = _("Delete files that nothing names, jobs that ended 90 days ago and expired sessions. Workers do this too.")

    def handle(self, *args: Any, **options: Any) -> None:
        self.tell(Message("Deleted %(files)s files, %(jobs)s jobs and %(sessions)s sessions.", **tidy()._asdict()))
