"""Opens a zip (of files, or an xlsx or docx) within the limits on size."""

import io
import struct
import zlib
from pathlib import PurePosixPath
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from inspections.tabular import limits
from qizhongjixie.messages import Message, Refusal

HIGHEST_RATIO = 300  # tables compress about 10 times; a zip bomb reaches deflate's limit of 1000
SMALL_UNPACKED = 20 * limits.MEGABYTE

_ENCRYPTED_FLAG, _UTF8_FLAG = 0x1, 0x800
_UNICODE_PATH = 0x7075


def open_archive(name: str, data: bytes) -> ZipFile:
    try:
        archive = ZipFile(io.BytesIO(data))
    except (BadZipFile, ValueError) as error:
        raise limits.damaged(name) from error
    entries = archive.infolist()
    if len(entries) > limits.MOST_FILES:
        raise Refusal(Message("%(file)s holds more than %(limit)s files.", file=name, limit=limits.MOST_FILES))
    largest = min(limits.LARGEST_UNPACKED, max(SMALL_UNPACKED, HIGHEST_RATIO * len(data)))
    check_unpacked(name, unpacked_size(archive), largest)
    return archive


def unpacked_size(archive: ZipFile) -> int:
    return sum(entry.file_size for entry in archive.infolist())


def check_unpacked(name: str, size: int, largest: int) -> None:
    if size > largest:
        raise Refusal(
            Message(
                "%(file)s unpacks to more than %(limit)s MB, the limit for a file of its kind and size.",
                file=name,
                limit=largest // limits.MEGABYTE,
            )
        )


def check_readable(name: str, entry: ZipInfo) -> None:
    if entry.flag_bits & _ENCRYPTED_FLAG:
        raise limits.encrypted(name)
    if entry.header_offset < 0 or entry.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
        raise limits.damaged(name)


def unpack(name: str, archive: ZipFile, entry: ZipInfo) -> bytes:
    check_readable(name, entry)
    with archive.open(entry) as stream:
        return stream.read(entry.file_size)  # a plain read() would ignore the declared size


def path_of(entry: ZipInfo) -> PurePosixPath:
    """An entry's path. Chinese Windows writes names in GBK, and macOS in UTF-8, both without saying so."""
    if entry.flag_bits & _UTF8_FLAG:
        return PurePosixPath(entry.filename)
    raw = entry.orig_filename.encode("cp437")  # from Python 3.12, `filename` may be the Unicode Path instead
    as_utf8 = (_unicode_path(entry.extra, raw) or raw).decode(errors="replace")
    name = raw.decode("gb18030", errors="replace") if "\ufffd" in as_utf8 else as_utf8
    return PurePosixPath(name.partition("\0")[0].replace("\\", "/"))


def _unicode_path(extra: bytes, raw: bytes) -> bytes:
    """The UTF-8 name that WinRAR and others add, or b"" if its checksum shows that it is out of date."""
    while len(extra) >= 4:
        kind, size = struct.unpack_from("<HH", extra)
        if kind == _UNICODE_PATH and extra[4:9] == struct.pack("<BI", 1, zlib.crc32(raw)):
            return extra[9 : 4 + size]
        extra = extra[4 + size :]
    return b""
