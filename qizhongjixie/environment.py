"""Reading the settings that a site's administrator gives in environment variables."""

import os
import secrets
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import Any

import dj_database_url
from django.core.exceptions import ImproperlyConfigured
from platformdirs import user_data_path

# An import holds its write lock until it commits; other writers wait for it rather than fail.
LOCK_WAIT_SECONDS = 600


def text(name: str, default: str = "") -> str:
    return os.environ.get(name, "").strip() or default


def words(name: str) -> list[str]:
    return text(name).replace(",", " ").split()


def flag(name: str) -> bool:
    return text(name).lower() in {"1", "true", "yes", "on"}


def seconds(name: str, default: float) -> float:
    try:
        return float(text(name, str(default)))
    except ValueError:
        raise ImproperlyConfigured(f"{name} must be a number of seconds, not {text(name)!r}.") from None


def data_folder() -> Path:
    """The folder for records and files. The demo's lies inside it, so the two never share a table."""
    folder = Path(text("QZJX_DATA_DIR") or user_data_path("qizhongjixie", appauthor=False)).expanduser().resolve()
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        if flag("QZJX_DEMO"):
            folder /= "demo"
            folder.mkdir(mode=0o700, exist_ok=True)
    except OSError as error:
        raise ImproperlyConfigured(f"The data folder {folder} (QZJX_DATA_DIR) is unusable: {error.strerror}.") from None
    return folder


def secret_key(folder: Path) -> str:
    """A random key, made once for each data folder."""
    path = folder / "secret_key"
    if not path.exists():
        # Linked into place whole, so that processes which start together agree on one key.
        with tempfile.NamedTemporaryFile("w", dir=folder) as draft, suppress(FileExistsError):
            draft.write(secrets.token_urlsafe(50))
            draft.flush()
            os.link(draft.name, path)
    return path.read_text()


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
    if not url.startswith("mysql://"):
        raise ImproperlyConfigured("DATABASE_URL must look like mysql://USER:PASSWORD@HOST:3306/qizhongjixie.")
    try:
        database = dict(dj_database_url.parse(url, conn_max_age=300, conn_health_checks=True))
    except ValueError:
        raise ImproperlyConfigured("DATABASE_URL cannot be read. Percent-encode any symbols in its password.") from None
    options = {
        "charset": "utf8mb4",
        "init_command": f"SET sql_mode='STRICT_ALL_TABLES', innodb_lock_wait_timeout={LOCK_WAIT_SECONDS}",
    }
    return database | {"OPTIONS": options | database.get("OPTIONS", {}), "TEST": {"CHARSET": "utf8mb4"}}  # type: ignore[operator]
