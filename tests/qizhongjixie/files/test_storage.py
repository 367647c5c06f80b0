import random

import pytest
from django.core.files.base import ContentFile

from qizhongjixie.files.storage import PIECE_BYTES, DatabaseStorage

pytestmark = pytest.mark.django_db


@pytest.mark.parametrize("size", [0, 1, PIECE_BYTES, 2 * PIECE_BYTES + 1])
def test_a_file_in_the_database_comes_back_whole(size):
    storage, content = DatabaseStorage(), random.Random(size).randbytes(size)
    name = storage.save("uploads/a", ContentFile(content))
    assert storage.open(name).read() == content
    assert storage.size(name) == size
    assert (storage.listdir(""), storage.listdir("uploads")) == ((["uploads"], []), ([], ["a"]))


def test_a_part_of_a_file_is_read_without_the_rest(django_assert_num_queries):
    storage, content = DatabaseStorage(), random.Random(0).randbytes(5 * PIECE_BYTES)
    name = storage.save("a", ContentFile(content))
    # The last piece, for the size, and the two that are asked for.
    with django_assert_num_queries(3), storage.open(name) as file:
        file.seek(2 * PIECE_BYTES - 3)
        assert (file.read(6), file.size) == (content[2 * PIECE_BYTES - 3 :][:6], len(content))


def test_a_file_that_is_deleted_while_it_is_read_does_not_pass_for_a_shorter_one():
    storage = DatabaseStorage()
    with storage.open(storage.save("a", ContentFile(bytes(2 * PIECE_BYTES)))) as file:
        storage.delete("a")
        with pytest.raises(FileNotFoundError):
            file.read()


def test_a_deleted_file_is_gone():
    storage = DatabaseStorage()
    storage.delete(storage.save("a", ContentFile(b"x")))
    with pytest.raises(FileNotFoundError):
        storage.open("a")
