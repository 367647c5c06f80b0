"""Recognises the Source column of the site's own downloads, which names a file and row: ropes.csv › row 2."""

import re

from inspections.reader.plan import Role

_SOURCE = re.compile(r".+ › \D{1,6}\d+\D{0,2}")


def cites_file(text: str) -> bool:
    return bool(_SOURCE.fullmatch(text))


def cites_files(role: Role) -> bool:
    return role.contents.share(cites_file) > 0.5
