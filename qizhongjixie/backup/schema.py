"""The database's tables as of given migrations, so that a later version can still restore a backup."""

from collections.abc import Iterable

from django.apps.registry import Apps, apps
from django.db import connection, models
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder

from qizhongjixie.database.preparing import LIBRARY_APPS, drop_all_tables, migrate
from qizhongjixie.models import FilePiece

Migrations = list[tuple[str, str]]
Tables = dict[str, type[models.Model]]


def own(migrations: Iterable[tuple[str, str]]) -> Migrations:
    return sorted(key for key in migrations if key[0] not in LIBRARY_APPS)


def tables_at(loader: MigrationLoader, migrations: Migrations) -> Tables:
    """Stored files are left out: they go into the archive as files, wherever they were kept."""
    return {
        name: model
        for name, model in _all_tables(loader, migrations).items()
        if model._meta.app_label not in LIBRARY_APPS and name != FilePiece._meta.db_table
    }


def is_empty(loader: MigrationLoader) -> bool:
    """Whether the database has nothing but what migrating puts there. Another program's tables count as something."""
    present = {*connection.introspection.table_names()} - {MigrationRecorder.Migration._meta.db_table}
    # Include today's tables too: on MySQL an interrupted migration leaves tables that it has not recorded.
    ours = _by_table(apps) | _all_tables(
        loader, [key for key in loader.applied_migrations if key in loader.graph.nodes]
    )
    return present <= {*ours} and not any(
        ours[name]._base_manager.exists() for name in present if ours[name]._meta.app_label not in LIBRARY_APPS
    )


def rebuild_at(loader: MigrationLoader, migrations: Migrations) -> None:
    """Give an empty database the tables of these migrations."""
    if own(loader.applied_migrations) == sorted(migrations):
        return
    drop_all_tables()
    if own(loader.graph.nodes) == sorted(migrations):
        migrate()
        return
    executor = MigrationExecutor(connection)
    # Plan only forward steps: given a target that is already applied, Django would migrate back to it.
    needed = {key for target in migrations for key in executor.loader.graph.forwards_plan(target)}
    everything = executor.migration_plan(executor.loader.graph.leaf_nodes())
    executor.migrate(migrations, [step for step in everything if (step[0].app_label, step[0].name) in needed])


def _all_tables(loader: MigrationLoader, migrations: Migrations) -> Tables:
    return _by_table(loader.graph.make_state(migrations).apps)


def _by_table(registry: Apps) -> Tables:
    return {model._meta.db_table: model for model in registry.get_models(include_auto_created=True)}
