import random

import pytest
from django.core.files.base import ContentFile

from qizhongjixie.storage import PIECE_BYTES, DatabaseStorage

pytestmark = pytest.mark.django_db


@pytest.mark.parametrize("size", [0, 1, PIECE_BYTES, 2 * PIECE_BYTES + 1])
def test_a_file_in_the_database_comes_back_whole(size):
    storage, content = DatabaseStorage(), random.Random(size).randbytes(size)
    name = storage.save("uploads/a", ContentFile(content))
    assert storage.open(name).read() == content
    assert storage.size(name) == size
    assert (storage.listdir(""), storage.listdir("uploads")) == ((["uploads"], []), ([], ["a"]))


def test_a_deleted_file_is_gone():
    storage = DatabaseStorage()
    storage.delete(storage.save("a", ContentFile(b"x")))
    with pytest.raises(FileNotFoundError):
        storage.open("a")
