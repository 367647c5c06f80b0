"""Whatever people type stays text, in every page, chart, PDF and download."""

import csv
import io
import json
from collections import Counter
from urllib.parse import parse_qs, urljoin, urlsplit
from zipfile import ZipFile

import lxml.html
import openpyxl
import pytest
from django.urls import resolve, reverse

from mining.documents.formats import CONTENT_TYPES
from tests.conftest import client_of
from tests.mining.documents.reading import docx_text, poppler
from tests.populated import addresses, body_of, make_people, populate

# A formula that also breaks out of an attribute in either quotes, of a script and of a text area. It is short enough
# for a sheet's name to keep its tag.
MARKUP = "=<evil>\"' evil=1 </script></textarea><evil>%s"
VISITS_OF_A_KIND = 3


def typed(text):
    return MARKUP + text


def check_page(content):
    page = lxml.html.fromstring(content.decode())
    assert not page.xpath("//evil | //*[@evil]")
    assert not page.xpath("//script[not(@src) and not(@type='application/json')]")
    for data in page.xpath("//script[@type='application/json']"):
        json.loads(data.text)
    return page.xpath("//a/@href | //@hx-get")


def check_csv(content):
    cells = [cell for row in csv.reader(io.StringIO(content.decode("utf-8-sig"))) for cell in row]
    assert not [cell for cell in cells if cell.lstrip().startswith("=")]
    return " ".join(cells)


def check_workbook(content):
    cells = [cell for sheet in openpyxl.load_workbook(io.BytesIO(content)) for row in sheet.rows for cell in row]
    assert not [cell.value for cell in cells if cell.data_type == "f"]
    return " ".join(str(cell.value) for cell in cells)


def check(response):
    """The kind of an answer, its text and its links."""
    kind, content = response["Content-Type"].partition(";")[0], body_of(response)
    if kind == "text/html":
        return "page", content.decode(), check_page(content)
    if kind == "application/json":
        return "json", json.dumps(json.loads(content)), []
    assert response["Content-Disposition"].startswith("attachment")
    if kind == "application/octet-stream":
        return "original", "", []
    if kind == "application/pdf":
        text = "".join(poppler("pdftotext", content, "-", "-raw").split())
        assert MARKUP.replace(" ", "") in text
        return "pdf", text, []
    if kind == "application/zip":
        with ZipFile(io.BytesIO(content)) as archive:
            workbooks = [archive.read(name) for name in archive.namelist() if name.endswith(".xlsx")]
        return "zip", " ".join(map(check_workbook, workbooks)), []
    if kind == CONTENT_TYPES["docx"]:
        text = docx_text(content)
        assert MARKUP in text
        return "docx", text, []
    return ("csv", check_csv(content), []) if kind == "text/csv" else ("xlsx", check_workbook(content), [])


@pytest.mark.django_db
@pytest.mark.parametrize("language", ["en", "zh-hans"])
def test_markup_and_formulas_stay_text_everywhere(language):
    site = populate(make_people(typed), typed)
    client = client_of(site.admin)
    waiting = [
        *addresses(site).values(),
        site.upload.get_absolute_url(),
        site.doubtful.get_absolute_url(),
        reverse("api:uploads-detail", args=[site.doubtful.pk]),
        f"{reverse('documents:reports')}?file=pdf",
        f"{reverse('documents:reports')}?file=pdf&period=2023-03",
        f"{reverse('catalogue:trial')}?text={MARKUP}",
        f"{reverse('inspections:list')}?search={MARKUP}",
    ]
    seen, visits, carriers = set(), Counter(), set()
    for address in waiting:
        parts = urlsplit(address)
        query = parse_qs(parts.query, keep_blank_values=True)
        name = resolve(parts.path).view_name
        sort = (name, *query, *query.get("format", ()))
        if address in seen or visits[sort] >= VISITS_OF_A_KIND:
            continue
        seen.add(address)
        visits[sort] += 1
        response = client.get(address, follow=True, headers={"Accept-Language": language})
        if response.status_code == 405 or name == "api:missing":
            continue
        assert response.status_code == 200, address
        try:
            kind, text, links = check(response)
        except AssertionError as error:
            raise AssertionError(f"at {address}") from error
        if "evil" in text:
            carriers.add((kind, name))
        waiting += [urljoin(address, link).partition("#")[0] for link in links]

    # Or the checks above had nothing to find.
    kinds = Counter(kind for kind, _name in carriers)
    assert all(
        kinds[kind] >= least for kind, least in {"page": 60, "json": 15, "csv": 10, "xlsx": 10, "pdf": 1}.items()
    )
