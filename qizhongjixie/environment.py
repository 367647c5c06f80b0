"""Reading the settings that a site's administrator gives in environment variables."""

import ipaddress
import locale
import math
import os
import re
import secrets
import tempfile
from contextlib import suppress
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl, urlencode
from zoneinfo import ZoneInfo

import dj_database_url
from django.core.exceptions import ImproperlyConfigured
from platformdirs import user_data_path
from tzlocal import get_localzone_name

from qizhongjixie.files.windows_retries import retry_while_in_use
from qizhongjixie.messages import Message

# An import holds its write lock until it commits; other writers wait for it rather than fail.
LOCK_WAIT_SECONDS = 600
DEMO_LANGUAGES = ("en", "zh")
CHINESE = Path(__file__).resolve().parent / "locale" / "zh_Hans" / "operations.po"


class WrongSetting(ImproperlyConfigured):
    def __init__(self, message: Message) -> None:
        super().__init__(say_before_django(message))


def say_before_django(message: Message) -> str:
    """In the site's language, before Django can translate. Its Chinese must be in the file `CHINESE`."""
    translated = _chinese() if language() == "zh-hans" else {}
    return message.render(lambda template: translated.get(template, template))


@cache
def _chinese() -> dict[str, str]:
    import polib

    return {entry.msgid: entry.msgstr for entry in polib.pofile(CHINESE, encoding="utf-8")}


def unusable_folder(folder: Path, error: OSError) -> Message:
    return Message(
        "The data folder %(folder)s (QZJX_DATA_DIR) cannot be written to: %(cause)s",
        folder=folder,
        cause=error.strerror,
    )


def text(name: str, default: str = "") -> str:
    return os.environ.get(name, "").strip() or default


def words(name: str) -> list[str]:
    return text(name).replace(",", " ").split()


def flag(name: str) -> bool:
    return text(name).lower() in {"1", "true", "yes", "on"}


def seconds(name: str, default: float) -> float:
    with suppress(ValueError):
        if 0 < (number := float(text(name, str(default)))) < math.inf:
            return number
    raise _unlike(name, "60")


def demo_language() -> str:
    """The language that the demo was asked for in, if any. Its names are made once, so each has its own folder."""
    asked = text("QZJX_DEMO").lower()
    return asked if asked in DEMO_LANGUAGES else ""


def is_demo() -> bool:
    return flag("QZJX_DEMO") or bool(demo_language())


def language() -> str:
    chosen = demo_language() or text("QZJX_LANGUAGE") or locale.getlocale()[0] or ""
    return "zh-hans" if chosen.lower().startswith(("zh", "chinese")) else "en"


def time_zone() -> str:
    name = text("QZJX_TIME_ZONE") or get_localzone_name() or "UTC"
    try:
        return ZoneInfo(name).key
    except (LookupError, ValueError, OSError):
        raise _unlike("QZJX_TIME_ZONE", "Asia/Shanghai") from None


def rate(name: str, default: str) -> str:
    if not re.fullmatch(r"[1-9][0-9]*/(s|sec|second|m|min|minute|h|hour|d|day)", text(name, default)):
        raise _unlike(name, default)
    return text(name, default)


def allowed_hosts() -> list[str]:
    hosts = words("QZJX_ALLOWED_HOSTS")
    if not all(re.fullmatch(r"[\w.-]+|\[[0-9a-f:.]+\]|\*", host, re.ASCII | re.IGNORECASE) for host in hosts):
        raise _unlike("QZJX_ALLOWED_HOSTS", "cranes.example.org,192.168.1.20")
    return hosts


def tls_proxy() -> str:
    address = text("QZJX_TLS_PROXY")
    try:
        return address if address in {"", "*"} else str(ipaddress.ip_address(address))
    except ValueError:
        raise _unlike("QZJX_TLS_PROXY", "127.0.0.1") from None


def redis_url() -> str:
    """With its TLS options spelled out: given none, or a misspelt one, Celery would accept any certificate."""
    url = text("REDIS_URL")
    if url and not url.startswith(("redis://", "rediss://")):
        raise WrongSetting(Message("REDIS_URL must look like redis://:PASSWORD@HOST:6379/0."))
    address, _, query = url.partition("?")
    options, has_tls = dict(parse_qsl(query)), url.startswith("rediss://")
    if not has_tls and not any(name.startswith("ssl_") for name in options):
        return url
    wanted = options.get("ssl_cert_reqs", "required").lower().removeprefix("cert_")
    if not has_tls or wanted not in {"required", "none"}:
        raise WrongSetting(
            Message("The ssl_ options in REDIS_URL need rediss://, and ssl_cert_reqs must be required or none.")
        )
    for name in options.keys() & {"ssl_ca_certs", "ssl_certfile", "ssl_keyfile"}:
        _require_file("REDIS_URL", options[name])
    checks = {"ssl_check_hostname": str(wanted == "required")} | options | {"ssl_cert_reqs": wanted}
    return f"{address}?{urlencode(checks)}"


def _require_file(name: str, file: str) -> None:
    # Workers run in another folder, where a relative path would mean another file.
    if not (Path(file).is_absolute() and Path(file).is_file()):
        raise WrongSetting(Message("%(name)s names %(file)s, which is not a file's full path.", name=name, file=file))


def _unlike(name: str, example: str) -> WrongSetting:
    return WrongSetting(
        Message(
            "%(name)s must look like %(example)s, and is “%(value)s”.", name=name, example=example, value=text(name)
        )
    )


def named_folder() -> Path:
    return Path(text("QZJX_DATA_DIR") or user_data_path("qizhongjixie", appauthor=False)).expanduser().resolve()


def data_folder() -> Path:
    """The folder for records and files. The demo's lies inside it, so the two never share a table."""
    folder = named_folder()
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        if is_demo():
            folder /= f"demo-{demo_language()}" if demo_language() else "demo"
            folder.mkdir(mode=0o700, exist_ok=True)
    except OSError as error:
        raise WrongSetting(unusable_folder(folder, error)) from None
    return folder


def secret_key(folder: Path) -> str:
    """A random key, made once for each data folder."""
    path = folder / "secret_key"
    try:
        if not path.exists():
            # Linked into place whole, so that processes which start together agree on one key.
            with tempfile.NamedTemporaryFile("w", encoding="utf-8", dir=folder) as draft, suppress(FileExistsError):
                draft.write(secrets.token_urlsafe(50))
                draft.flush()
                os.fsync(draft.fileno())
                os.link(draft.name, path)
        return retry_while_in_use(lambda: path.read_text("utf-8"))
    except OSError as error:
        raise WrongSetting(unusable_folder(folder, error)) from None


def sqlite_database(path: Path) -> dict[str, Any]:
    return {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": path,
        "CONN_MAX_AGE": None,
        "OPTIONS": {
            "transaction_mode": "IMMEDIATE",
            "timeout": LOCK_WAIT_SECONDS,
            "init_command": "PRAGMA journal_mode=WAL; PRAGMA cache_size=-65536; PRAGMA journal_size_limit=67108864",
        },
    }


def mysql_database(url: str) -> dict[str, Any]:
    database: dict[str, Any] = {}
    with suppress(ValueError):
        database = dict(dj_database_url.parse(url, conn_max_age=300, conn_health_checks=True))
    if not url.startswith("mysql://") or not database.get("NAME"):
        raise WrongSetting(
            Message(
                "DATABASE_URL must look like mysql://USER:PASSWORD@HOST:3306/qizhongjixie, with any symbols in the "
                "password percent-encoded."
            )
        )
    if not find_spec("MySQLdb"):
        raise WrongSetting(
            Message("DATABASE_URL is set, but MySQL's driver is missing. Install it with: pip install mysqlclient")
        )
    options = {
        "charset": "utf8mb4",
        "connect_timeout": 10,
        "init_command": f"SET sql_mode='STRICT_ALL_TABLES', innodb_lock_wait_timeout={LOCK_WAIT_SECONDS}",
    }
    if isinstance(tls := database.get("OPTIONS", {}).get("ssl"), dict):
        _require_file("DATABASE_URL", tls["ca"])
        # Given only an authority, the driver checks no name, and goes without TLS if the server offers none.
        options["ssl_mode"] = "VERIFY_IDENTITY"
    return database | {"OPTIONS": options | database.get("OPTIONS", {}), "TEST": {"CHARSET": "utf8mb4"}}
