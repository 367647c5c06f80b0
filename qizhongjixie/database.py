"""Creating and migrating the database, which every command does for itself."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.apps import apps
from django.conf import settings
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from qizhongjixie.environment import LOCK_WAIT_SECONDS


def prepare_database() -> None:
    with _one_at_a_time():
        executor = MigrationExecutor(connection)
        if connection.features.can_rollback_ddl and not connection.introspection.table_names():
            _create_tables(executor)
        elif executor.migration_plan(executor.loader.graph.leaf_nodes()):
            call_command("migrate", interactive=False, verbosity=0, skip_checks=True)


def _create_tables(executor: MigrationExecutor) -> None:
    """Give an empty database today's tables in one transaction. Replaying the migrations takes ten times as long."""
    applied = executor.recorder.Migration
    with connection.schema_editor() as editor:
        for model in (applied, *apps.get_models()):
            editor.create_model(model)
        applied.objects.bulk_create(applied(app=app, name=name) for app, name in sorted(executor.loader.graph.nodes))


@contextmanager
def _one_at_a_time() -> Iterator[None]:
    if connection.vendor == "sqlite":
        from filelock import FileLock

        with FileLock(settings.DATA_DIR / "migrate.lock"):
            yield
        return
    with connection.cursor() as cursor:
        cursor.execute("SELECT GET_LOCK(CONCAT(DATABASE(), '.migrate'), %s)", [LOCK_WAIT_SECONDS])
        try:
            yield
        finally:
            cursor.execute("SELECT RELEASE_LOCK(CONCAT(DATABASE(), '.migrate'))")
