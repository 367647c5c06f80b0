import json

import pytest

from tests.sites import Site, scratch_mysql_database

# Each table's columns, keys and indexes, whatever their order and names; and the migrations recorded.
DESCRIBE = """
import json
from django.db import connection

tables = {}
with connection.cursor() as cursor:
    # Unused here, and Django's own migration gives it a wider id than its model has.
    for table in set(connection.introspection.table_names()) - {"auth_group_permissions"}:
        described = connection.introspection.get_table_description(cursor, table)
        columns = [column._replace(display_size=None) for column in described]
        if connection.vendor == "mysql":  # Django leaves its default on a JSON column that a migration adds
            columns = [each._replace(default=None, extra="") if each.data_type == "json" else each for each in columns]
        constraints = connection.introspection.get_constraints(cursor, table).values()
        tables[table] = [sorted(map(repr, columns)), sorted(map(repr, constraints))]
    cursor.execute("SELECT app, name FROM django_migrations")
    print(json.dumps([tables, sorted(cursor.fetchall())]))
"""


def schema(site):
    return json.loads(site.succeed("shell", "--no-imports", "-c", DESCRIBE))


def execute(site, *statements):
    lines = [f"connection.cursor().execute({statement!r})" for statement in statements]
    site.succeed("shell", "--no-imports", "-c", "; ".join(["from django.db import connection", *lines]))


@pytest.fixture(params=["sqlite", "mysql"])
def two_sites(request, tmp_path):
    if request.param == "sqlite":
        yield Site(tmp_path / "first"), Site(tmp_path / "second")
        return
    first = request.getfixturevalue("mysql_site")
    with scratch_mysql_database() as url:
        yield first, Site(tmp_path / "second", DATABASE_URL=url, REDIS_URL=first.environment["REDIS_URL"])


@pytest.mark.slow
def test_a_new_site_gets_the_tables_that_the_migrations_would_give(two_sites):
    created, migrated = two_sites
    created.succeed("tidy")
    migrated.succeed("migrate")
    made = schema(created)
    assert {"qizhongjixie_admin", "xcjy_data", "ycl_data", "ycljc_data", "gz_data", "gzjcs_data"} <= set(made[0])
    assert made == schema(migrated)


def test_a_first_start_that_was_interrupted_begins_again(mysql_site):
    mysql_site.succeed("tidy")
    whole = schema(mysql_site)
    execute(mysql_site, "DELETE FROM django_migrations", "DROP TABLE ycl_data")
    mysql_site.succeed("tidy")
    assert schema(mysql_site) == whole


def test_a_table_with_rows_is_never_taken_for_a_leftover(embedded_site):
    embedded_site.folder.mkdir()
    embedded_site.query("CREATE TABLE xcjy_data AS SELECT 'theirs' AS note")
    assert "xcjy_data" in embedded_site.refusal("tidy")
    assert embedded_site.query("SELECT * FROM xcjy_data") == [("theirs",)]
