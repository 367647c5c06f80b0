"""Checking, creating and migrating the database, which every command does for itself."""

import hashlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from django.apps import apps
from django.conf import settings
from django.core.management import call_command
from django.db import DatabaseError, NotSupportedError, connection
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder

from qizhongjixie.environment import LOCK_WAIT_SECONDS
from qizhongjixie.messages import Message, Refusal

# Their tables hold sign-ins, and what Django derives for itself: nothing of the site's own.
LIBRARY_APPS = {"auth", "axes", "contenttypes", "sessions"}
# The first with default values for text columns.
OLDEST_MYSQL = (8, 0, 13)
# Before 10.7 Django stores a UUID in another way, so a later upgrade of the server would break the site.
OLDEST_MARIADB = (10, 11)
LEAST_PACKET_BYTES = 16 << 20
MYSQL_ADVICE = {
    1044: Message("The user in DATABASE_URL needs all privileges on that database."),
    # MySQL refuses an unknown user by a sign-in method of its own choice, which may be one that is switched off.
    **dict.fromkeys((1045, 1524), Message("Check the user and password in DATABASE_URL.")),
    1049: Message("Create the database first, with CHARACTER SET utf8mb4."),
    2026: Message(
        "The server needs a certificate for the host in DATABASE_URL, signed by the authority in its ssl-ca."
    ),
}


def prepare_database() -> None:
    with holding_the_schema():
        migrate()


def migrate() -> None:
    executor = MigrationExecutor(connection)
    refuse_a_newer_database(executor.loader)
    if not executor.loader.applied_migrations and _has_only_bare_tables():
        drop_all_tables()
        _create_tables(executor)
    elif executor.migration_plan(executor.loader.graph.leaf_nodes()):
        call_command("migrate", interactive=False, verbosity=0, skip_checks=True)


def drop_all_tables() -> None:
    with connection.constraint_checks_disabled(), connection.cursor() as cursor:
        for table in connection.introspection.table_names():
            cursor.execute(f"DROP TABLE {connection.ops.quote_name(table)}")


def _has_only_bare_tables() -> bool:
    """None at all, or empty ones of ours: MySQL cannot roll back a first start that was interrupted."""
    present = set(connection.introspection.table_names())
    ours = {model._meta.db_table: model for model in apps.get_models(include_auto_created=True)}
    ours[MigrationRecorder.Migration._meta.db_table] = MigrationRecorder.Migration
    return present <= set(ours) and not any(ours[table]._base_manager.exists() for table in present)


def _create_tables(executor: MigrationExecutor) -> None:
    """Give an empty database today's tables. That takes 0.1 s of CPU, and replaying the migrations 5 s."""
    applied = executor.recorder.Migration
    with connection.schema_editor() as editor:
        editor.create_model(applied)
        for model in apps.get_models():
            editor.create_model(model)
    applied.objects.bulk_create(applied(app=app, name=name) for app, name in sorted(executor.loader.graph.nodes))


def refuse_a_newer_database(loader: MigrationLoader) -> None:
    if not knows_all(loader, loader.applied_migrations):
        raise Refusal(Message("A newer version of qizhongjixie has used this database. Upgrade this copy too."))


def knows_all(loader: MigrationLoader, migrations: Iterable[tuple[str, str]]) -> bool:
    return all(key in loader.graph.nodes for key in migrations if key[0] not in LIBRARY_APPS)


def require_usable_database() -> None:
    if problem := database_problem():
        raise Refusal(problem)


def database_problem() -> Message | None:
    try:
        connection.ensure_connection()
        return (_version_problem() or _mysql_problem()) if connection.vendor == "mysql" else None
    except NotSupportedError as error:
        # Django's own refusal names versions that are too old for this site.
        too_old = _version_problem() if connection.vendor == "mysql" else None
        return too_old or Message("The database could not be used: %(cause)s", cause=error)
    except DatabaseError as error:
        return Message("The database could not be used: %(cause)s. %(advice)s", cause=error, advice=_advice(error))


@contextmanager
def holding_the_schema() -> Iterator[None]:
    """Locks the schema against other commands. Checks the database first, as tables keep their character set."""
    if connection.vendor == "sqlite":
        from filelock import FileLock

        with FileLock(settings.DATA_DIR / "migrate.lock"):
            require_usable_database()
            yield
        return
    require_usable_database()
    with connection.cursor() as cursor:
        cursor.execute("SELECT GET_LOCK(%s, %s)", [lock_name("schema"), LOCK_WAIT_SECONDS])
        if not cursor.fetchone()[0]:
            raise Refusal(Message("Another command is still migrating or restoring this database."))
        try:
            yield
        finally:
            cursor.execute("SELECT RELEASE_LOCK(%s)", [lock_name("schema")])


def lock_name(what: str) -> str:
    """MySQL's named locks are shared by all of a server's databases, and have at most 64 characters."""
    return hashlib.sha256(f"{connection.settings_dict['NAME']} {what}".encode()).hexdigest()


def _advice(error: DatabaseError) -> Message:
    if connection.vendor == "sqlite":
        return Message("Check the data folder, %(folder)s.", folder=settings.DATA_DIR)
    unreachable = Message("Check that MySQL is running, and the host and port in DATABASE_URL.")
    return MYSQL_ADVICE.get(error.args[0], unreachable)


def _version_problem() -> Message | None:
    server: Any = connection
    if server.mysql_version >= (OLDEST_MARIADB if server.mysql_is_mariadb else OLDEST_MYSQL):
        return None
    return Message(
        "MySQL 8.0.13 or later, or MariaDB 10.11 or later, is needed, and this server is %(version)s.",
        version=server.mysql_server_info,
    )


def _mysql_problem() -> Message | None:
    with connection.cursor() as cursor:
        cursor.execute("SELECT @@character_set_database, @@max_allowed_packet")
        charset, packet = cursor.fetchone()
    if charset != "utf8mb4":
        return Message(
            "The database's character set is %(charset)s, which cannot hold every character. "
            "Create it with CHARACTER SET utf8mb4.",
            charset=charset,
        )
    if packet < LEAST_PACKET_BYTES:
        return Message("MySQL's max_allowed_packet is %(size)s bytes. Set it to 16M or more.", size=packet)
    return None
