"""Backing up a site while it runs."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.utils import timezone

from qizhongjixie.backup.archive import Manifest, file_member, refusing_damage, table_member
from qizhongjixie.backup.rows import TableRows
from qizhongjixie.backup.schema import Tables, own, tables_at
from qizhongjixie.database.preparing import holding_the_schema, migrate, refuse_a_newer_database
from qizhongjixie.files.atomic import replacing
from qizhongjixie.files.storage import Readers, named_files, site_storage
from qizhongjixie.messages import Message, Refusal


def back_up(path: Path) -> Manifest:
    """Saves an older database without migrating it, so a new version can back up before it upgrades."""
    with holding_the_schema():
        if not own(MigrationLoader(connection).applied_migrations):
            migrate()
        loader = MigrationLoader(connection)
    refuse_a_newer_database(loader)
    migrations = own(loader.applied_migrations)
    tables = tables_at(loader, migrations)
    _check_may_replace(path, tables)

    with replacing(path, private=True) as draft, _consistent_view(tables) as (readers, lost):
        manifest = Manifest(timezone.now().isoformat(), migrations, {}, sorted(readers), sorted(lost))
        with ZipFile(draft, "w", ZIP_DEFLATED, compresslevel=1) as archive:
            manifest.tables = {name: _write_table(archive, name, TableRows(model)) for name, model in tables.items()}
            for name in manifest.files:
                with archive.open(file_member(name), "w", force_zip64=True) as member:
                    member.writelines(readers[name]())
            manifest.write(archive)
    return manifest


def _check_may_replace(path: Path, tables: Tables) -> None:
    if not path.exists() or (path.is_file() and not path.stat().st_size):
        return
    try:
        with refusing_damage(path), ZipFile(path) as archive:
            earlier_rows = Manifest.read(archive).rows
    except Refusal:
        raise Refusal(Message("%(file)s exists and is no earlier backup. Choose another name.", file=path)) from None
    if earlier_rows and not any(model._base_manager.exists() for model in tables.values()):
        raise Refusal(
            Message("This site is empty, so %(file)s is kept. Check QZJX_DATA_DIR and DATABASE_URL.", file=path)
        )


@contextmanager
def _consistent_view(tables: Tables) -> Iterator[tuple[Readers, set[str]]]:
    """A snapshot of the rows, with readers of the files that they name and the names of those that are lost."""
    missed: set[str] = set()
    while True:
        with _snapshot():
            named = named_files(tables.values())
            with site_storage().pinned(named) as readers:
                # A file may have been deleted, with its row, since the snapshot began. So it is lost only if missed
                # twice.
                if (lost := named - {*readers}) <= missed:
                    yield readers, lost
                    return
        missed = lost


@contextmanager
def _snapshot() -> Iterator[None]:
    # Not `atomic`, which takes SQLite's write lock and on MySQL sees each new commit.
    with connection.cursor() as cursor:
        if connection.vendor == "mysql":
            cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
            cursor.execute("START TRANSACTION WITH CONSISTENT SNAPSHOT, READ ONLY")
        else:
            cursor.execute("BEGIN DEFERRED")
        try:
            yield
        finally:
            connection.rollback()


def _write_table(archive: ZipFile, name: str, table: TableRows) -> dict[str, Any]:
    count = 0
    with archive.open(table_member(name), "w", force_zip64=True) as member:
        for line, rows in table.lines():
            member.write(line)
            count += rows
    return {"columns": table.columns, "rows": count}
