"""Reports as plain data, and their parts by heading."""

from dataclasses import fields, is_dataclass
from itertools import dropwhile, takewhile

from mining.documents.content import Chart, Figures, Heading, PageBreak, Scatter, Table
from mining.documents.report.outline import describe_report
from mining.fleet.rates.scope import ScopeForm
from mining.fleet.refresh.freshness import current_fleet


def report(user=None, **asked):
    fleet, form = current_fleet(), ScopeForm(asked, user=user)
    assert form.is_valid(), form.errors
    return describe_report(fleet, form.scope, user)


def blocks_of(document):
    return [block for part in document.parts for block in part.blocks]


def page_one(document):
    return list(takewhile(lambda block: not isinstance(block, PageBreak), blocks_of(document)))


def under(document, heading):
    """The blocks after page one from this heading to the next of its level, or none."""
    later = blocks_of(document)[len(page_one(document)) :]
    found = list(dropwhile(lambda block: not (isinstance(block, Heading) and heading in str(block.text)), later))
    return list(takewhile(lambda block: not (isinstance(block, Heading) and block.level <= found[0].level), found[1:]))


def rows_in(blocks):
    return [[str(cell) for cell in row] for block in blocks if isinstance(block, Table) for row in block.rows]


def figures_in(blocks):
    shown = (figure for block in blocks if isinstance(block, Figures) for figure in block.figures)
    return {str(figure.label): (figure.value, figure.note) for figure in shown}


def texts_in(content):
    """Every text, in order. Of a chart only its title."""
    if isinstance(content, Chart | Scatter):
        yield str(content.title)
    elif is_dataclass(content):
        for field in fields(content):
            if field.name not in ("tone", "align", "kind", "level", "width"):
                yield from texts_in(getattr(content, field.name))
    elif isinstance(content, list | tuple):
        for each in content:
            yield from texts_in(each)
    elif not isinstance(content, bool) and str(content):
        yield str(content)


def words(content):
    return " ".join(texts_in(content))
