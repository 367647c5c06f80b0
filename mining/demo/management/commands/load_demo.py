from typing import Any

from django.conf import settings
from django.utils.translation import gettext_lazy as _

from inspections.models import Upload
from qizhongjixie.management.base import SiteCommand
from qizhongjixie.messages import Message, Refusal


class Command(SiteCommand):
    help = _("Fill the demo's own data folder with a simulated fleet, once. `serve --demo` does this by itself.")

    def handle(self, *args: Any, **options: Any) -> None:
        if not settings.DEMO:
            raise Refusal(Message("Simulated records never go among real ones. Use serve --demo, or set QZJX_DEMO=1."))
        if not Upload.objects.exists():
            from mining.demo.loading import load_demo

            load_demo(self.progress())
