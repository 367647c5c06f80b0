"""The parts of an xlsx or xlsb file, and the links between them."""

import posixpath
from collections import defaultdict
from typing import IO, Any
from zipfile import BadZipFile, ZipFile, ZipInfo

from inspections.tabular.formats.workbooks.markup import parse
from inspections.tabular.limits import LARGEST_DOCUMENT, MEGABYTE, check_file_size


class Package:
    """As in Excel, the case of a part's name does not count. A part that is not there raises KeyError."""

    def __init__(self, name: str, archive: ZipFile) -> None:
        self.name = name
        self._archive = archive
        self._entries: dict[str, ZipInfo] = {_key(entry.filename): entry for entry in archive.infolist()}
        self._opened: set[str] = set()
        if len(self._entries) < len(archive.infolist()):
            raise BadZipFile("two parts have one name")

    def __contains__(self, part: str) -> bool:
        return _key(part) in self._entries

    def size(self, part: str) -> int:
        return self._entries[_key(part)].file_size

    def open(self, part: str) -> IO[bytes]:
        """The caller reads it to its end."""
        self._opened.add(_key(part))
        return self._archive.open(self._entries[_key(part)])

    def read(self, part: str) -> bytes:
        with self.open(part) as stream:
            return stream.read(self.size(part))  # a plain read() would ignore the declared size

    def xml(self, part: str, **options: Any) -> Any:
        check_file_size(self.name, self.size(part), LARGEST_DOCUMENT)
        return parse(self.read(part), **options)

    def links(self, part: str) -> dict[str, dict[str, str]]:
        """The parts that a part refers to, by the kind of link (such as "comments") and then by its id."""
        folder, file = posixpath.split(part)
        links: dict[str, dict[str, str]] = defaultdict(dict)
        if (listing := f"{folder}/_rels/{file}.rels") in self:
            for link in self.xml(listing).iter("{*}Relationship"):
                stated = link.get("Target", "").replace("\\", "/")
                # Some libraries leave the first slash off a full path.
                target = stated if stated.startswith("xl/") else posixpath.normpath(posixpath.join(folder, stated))
                if link.get("TargetMode") != "External":
                    links[link.get("Type", "").rpartition("/")[2]][link.get("Id")] = target.lstrip("/")
        return links

    def prove_sizes(self, but: set[str]) -> None:
        """Reads the unopened parts to their ends, to check their declared sizes. The workbook library does not."""
        for key in self._entries.keys() - self._opened - set(map(_key, but)):
            with self.open(key) as stream:
                while stream.read(MEGABYTE):
                    pass


def _key(part: str) -> str:
    return part.replace("\\", "/").lower()
