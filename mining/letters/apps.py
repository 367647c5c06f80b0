from typing import TYPE_CHECKING

from django.apps import AppConfig

from inspections.uploads import wrong_page

if TYPE_CHECKING:
    from inspections.tabular.grid import Grid


class LettersConfig(AppConfig):
    name = "mining.letters"

    def ready(self) -> None:
        wrong_page.register(_refuse_reply_sheet)


def _refuse_reply_sheet(grid: "Grid") -> None:
    from mining.letters.replies.rows import refuse_reply_sheet

    refuse_reply_sheet(grid)
