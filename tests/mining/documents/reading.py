"""Reads documents back, with programs that did not write them."""

import io
import shutil
import subprocess

import docx
from docx.oxml.ns import qn

from tests.support import unavailable


def poppler(program, pdf, *arguments):
    path = shutil.which(program) or unavailable("Poppler is not installed")
    return subprocess.run([path, "-", *arguments], input=pdf, capture_output=True, check=True).stdout.decode()


def pdf_pages(pdf):
    """Each page's text, on one line."""
    return [" ".join(page.split()) for page in poppler("pdftotext", pdf, "-", "-raw").split("\f")[:-1]]


def pdf_text(pdf):
    return " ".join(pdf_pages(pdf))


def docx_paragraphs(content):
    """In order, with those in tables."""
    return [each.text for each in docx.Document(io.BytesIO(content)).element.body.iter(qn("w:p")) if each.text]


def docx_text(content):
    return " ".join(" ".join(docx_paragraphs(content)).split())


def docx_as_pdf(content, folder):
    """As LibreOffice lays it out."""
    program = shutil.which("soffice") or unavailable("LibreOffice is not installed")
    (folder / "laid-out.docx").write_bytes(content)
    profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
    command = [program, profile, "--headless", "--convert-to", "pdf", "laid-out.docx"]
    subprocess.run(command, cwd=folder, capture_output=True, check=True)
    return (folder / "laid-out.pdf").read_bytes()
