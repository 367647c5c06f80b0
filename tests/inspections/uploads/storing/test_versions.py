import random

import pytest

from inspections.frames.loading import load_records
from inspections.models import Inspection, RecordsState
from inspections.uploads.storing.versions import restore, withdraw
from qizhongjixie.messages import Refusal
from tests.support import import_rows, ledger_row

pytestmark = pytest.mark.django_db


def in_use():
    return sorted(Inspection.objects.current().values_list("report_no", "owner"))


@pytest.mark.parametrize("seed", range(5))
def test_after_any_imports_withdrawals_and_restorals_the_latest_upload_in_use_has_its_say(seed):
    chance, uploads = random.Random(seed), []
    for step in range(14):
        if len(uploads) < 2 or chance.random() < 0.5:
            says = {f"R{number}": chance.choice("AB") for number in chance.sample(range(5), 3)} | {f"R9{step}": "A"}
            uploads.append((import_rows([ledger_row(name[1:], owner=owner) for name, owner in says.items()]), says))
        else:
            upload = chance.choice(uploads)[0]
            (withdraw if upload.status == "imported" else restore)(upload, None)
        expected = {
            name: owner for upload, says in uploads if upload.status == "imported" for name, owner in says.items()
        }
        assert in_use() == sorted(expected.items())
        assert RecordsState.now().inspections == len(expected)


def test_an_upload_alone_gives_its_own_versions_even_where_it_only_repeated_them():
    import_rows([ledger_row(1, owner="first")])
    second = import_rows([ledger_row(1, owner="first"), ledger_row(2, owner="second")])
    third = import_rows([ledger_row(2, owner="third")])
    assert sorted(load_records([second.pk]).inspections["owner"]) == ["first", "second"]
    assert sorted(load_records([second.pk, third.pk]).inspections["owner"]) == ["first", "third"]


def test_a_withdrawn_file_that_was_uploaded_again_is_not_restored_beside_it():
    first = import_rows([ledger_row(1)])
    withdraw(first, None)
    import_rows([ledger_row(1)], name="again.csv")
    with pytest.raises(Refusal, match=r"again\.csv"):
        restore(first, None)
