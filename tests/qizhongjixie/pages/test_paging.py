import random
from datetime import UTC, datetime

import pytest

from qizhongjixie.jobs.models import Job
from qizhongjixie.pages import paging


@pytest.fixture
def rows(db):
    times = [None, *(datetime(2024, 1, day, tzinfo=UTC) for day in (1, 2, 3))]
    chance = random.Random(1)
    Job.objects.bulk_create(Job(title={}, finished_at=chance.choice(times)) for _ in range(23))
    return Job.objects.all()


def walk(rf, rows, order, start, link):
    pages = [paging.key_page(rf.get("/", {"page": start}), rows, order, size=4)]
    while token := getattr(pages[-1], link):
        pages.append(paging.key_page(rf.get("/", {"page": token}), rows, order, size=4))
    return [page.rows for page in pages]


@pytest.mark.parametrize("order", ["pk", "-pk", "finished_at", "-finished_at"])
def test_paging_either_way_gives_each_row_once_despite_ties_and_gaps(rf, rows, order):
    expected = list(rows.order_by(order, "-pk" if order.startswith("-") else "pk"))
    assert [row for page in walk(rf, rows, order, "", "next") for row in page] == expected
    assert [row for page in reversed(walk(rf, rows, order, "last", "previous")) for row in page] == expected


@pytest.mark.parametrize("token", ["after:x", "before:", "after:" + "9" * 30, "after:-" + "9" * 30, "7"])
def test_a_page_that_does_not_exist_is_the_first(rf, rows, token):
    assert paging.key_page(rf.get("/", {"page": token}), rows, "pk", size=4).rows == list(rows.order_by("pk")[:4])


def test_a_row_that_has_left_the_list_still_marks_its_place(rf, rows):
    ids = list(rows.order_by("pk").values_list("pk", flat=True))
    page = paging.key_page(rf.get("/", {"page": f"after:{ids[3]}"}), rows.exclude(pk=ids[3]), "pk", size=4)
    assert [row.pk for row in page] == ids[4:8]


@pytest.mark.parametrize(
    ("asked", "expected"),
    [
        ("x", paging.Page([*"abcd"], None, "2", 10, (1, 4))),
        ("2", paging.Page([*"efgh"], "1", "3", 10, (5, 8))),
        ("last", paging.Page([*"ij"], "2", None, 10, (9, 10))),
        ("99", paging.Page([*"ij"], "2", None, 10, (9, 10))),
    ],
)
def test_a_numbered_page_knows_its_neighbours_and_its_positions(rf, asked, expected):
    assert paging.numbered_page(rf.get("/", {"page": asked}), "abcdefghij", 4) == expected
