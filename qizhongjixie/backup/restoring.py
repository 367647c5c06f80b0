"""Loading a backup into an empty site, all or nothing."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from zipfile import ZipFile

from django.core.files.base import File
from django.db import DatabaseError, connection, transaction
from django.db.migrations.loader import MigrationLoader

from qizhongjixie.backup.archive import NEWER, Manifest, file_member, refusing_damage, table_member
from qizhongjixie.backup.rows import TableRows
from qizhongjixie.backup.schema import Tables, is_empty, rebuild_at, tables_at
from qizhongjixie.database.preparing import holding_the_schema, knows_all, migrate
from qizhongjixie.files.storage import STORED_NAME, FolderStorage, named_files, site_storage
from qizhongjixie.jobs.models import Job
from qizhongjixie.management.stop_signals import on_stop
from qizhongjixie.messages import Message, Refusal


def restore(path: Path) -> Manifest:
    with refusing_damage(path):
        archive = ZipFile(path)
    with archive, holding_the_schema():
        loader = MigrationLoader(connection)
        with refusing_damage(path):
            manifest = Manifest.read(archive)
            if not knows_all(loader, manifest.migrations):
                raise Refusal(NEWER)
            tables = tables_at(loader, manifest.migrations)
            _check_whole(archive, manifest, tables)
        if not is_empty(loader):
            raise Refusal(
                Message(
                    "This site is not empty, so nothing was restored. Name a new folder in QZJX_DATA_DIR, or a new "
                    "database in DATABASE_URL, and restore before starting the site."
                )
            )
        rebuild_at(loader, manifest.migrations)
        with on_stop(), refusing_damage(path):
            _load(archive, manifest, tables)
        migrate()
    Job.objects.hand_back()
    return manifest


def _check_whole(archive: ZipFile, manifest: Manifest, tables: Tables) -> None:
    members = {*map(table_member, tables), *map(file_member, manifest.files)}
    if not tables or {*manifest.tables} != {*tables} or not members <= {*archive.namelist()}:
        raise ValueError("something is missing")
    if not all(STORED_NAME.fullmatch(name) for name in manifest.files):
        raise ValueError("a file has a name that we never give")


def _load(archive: ZipFile, manifest: Manifest, tables: Tables) -> None:
    # References are checked at the end, as some run in circles.
    with connection.constraint_checks_disabled(), transaction.atomic(), _files_removed_on_failure(manifest.files):
        for name, model in tables.items():
            table = TableRows(model, manifest.tables[name]["columns"])
            with _naming(name), archive.open(table_member(name)) as member:
                if sum(map(table.insert, member)) != manifest.tables[name]["rows"]:
                    raise ValueError("rows are missing")
        for name in tables:
            with _naming(name):
                connection.check_constraints([name])
        if named_files(tables.values()) != {*manifest.files, *manifest.lost_files}:
            raise ValueError("the files are not those that the rows name")
        for name in manifest.files:
            # A restore that was killed may have left it.
            site_storage().delete(name)
            with archive.open(file_member(name)) as member:
                site_storage().save(name, File(member))


@contextmanager
def _files_removed_on_failure(files: list[str]) -> Iterator[None]:
    """Files in a folder are no part of the transaction. Outside it, a stop just after the commit would lose them."""
    try:
        yield
    except BaseException:
        if isinstance(storage := site_storage(), FolderStorage):
            for name in files:
                storage.delete(name)
        raise


@contextmanager
def _naming(table: str) -> Iterator[None]:
    try:
        yield
    except DatabaseError as error:
        raise Refusal(
            Message("Nothing was restored, as the table %(table)s was refused: %(cause)s", table=table, cause=error)
        ) from None
