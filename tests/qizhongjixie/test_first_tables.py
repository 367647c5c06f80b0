import sqlite3
from contextlib import closing

from tests.sites import Site


def schema(folder):
    """Each table's columns, keys and indexes, whatever their order and names; and the migrations recorded."""
    with closing(sqlite3.connect(folder / "qizhongjixie.sqlite3")) as database:

        def rows(statement, *values):
            return sorted(database.execute(statement, values), key=repr)

        tables = {
            table: (
                rows('SELECT name, type, "notnull", dflt_value, pk FROM pragma_table_info(?)', table),
                rows('SELECT "table", "from" FROM pragma_foreign_key_list(?)', table),
                rows(
                    'SELECT "unique", (SELECT group_concat(name) FROM pragma_index_info(listed.name)) '
                    "FROM pragma_index_list(?) AS listed",
                    table,
                ),
            )
            for (table,) in rows("SELECT name FROM sqlite_master WHERE type = 'table'")
        }
        return tables, rows("SELECT app, name FROM django_migrations")


def test_a_new_data_folder_gets_the_tables_that_the_migrations_would_give(tmp_path):
    Site(tmp_path / "created").run("forecast")
    Site(tmp_path / "migrated").run("migrate")
    created = schema(tmp_path / "created")
    assert {"qizhongjixie_admin", "xcjy_data", "ycl_data", "ycljc_data", "gz_data", "gzjcs_data"} <= set(created[0])
    assert created == schema(tmp_path / "migrated")
