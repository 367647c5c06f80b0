from mining.associations.service import mine
from mining.preprocessing.options import Options
from mining.preprocessing.service import preprocess
from tests.support import ledger_row


def planted_rows():
    """26 of 32 track defects come with a failed test, as do 8 of the other 208. Every other crane has a cab defect."""
    kinds = [["track", "operation_test"]] * 26 + [["track"]] * 6 + [["operation_test"]] * 8 + [[]] * 200
    return [
        ledger_row(
            number,
            *defects,
            *["cab"] * (number % 2),
            date=f"{2020 + number % 5}-03-{1 + number % 28:02}",
            owner=f"Works {number % 3}",
        )
        for number, defects in enumerate(kinds)
    ]


def mined(options=None, **settings):
    defaults = {"level": "attribute", "min_support": 0.05, "min_confidence": 0.6}
    return mine(preprocess(options or Options()), **defaults | settings)


def text_of(client, url, **parameters):
    response = client.get(url, parameters)
    assert response.status_code == 200
    return " ".join(response.content.decode().split())


def downloaded(client, url, **parameters):
    return b"".join(client.get(url, parameters).streaming_content)
