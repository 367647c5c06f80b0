"""Sending a page's form as a browser does, with its stamp."""

from urllib.parse import urljoin, urlsplit

import lxml.html

from qizhongjixie.accounts.stale import STAMP


def forms_of(response, address=None):
    """What a browser would send for each form of the page that posts to `address`, by default the page's own."""
    page = response.request["PATH_INFO"]
    for form in lxml.html.fromstring(response.text).xpath("//form[@method='post']"):
        targets = [urlsplit(urljoin(page, each)).path for each in (form.action or "", *form.xpath(".//@formaction"))]
        if urlsplit(address or page).path in targets:
            for select in form.xpath(".//select[not(@multiple)][not(.//option[@selected])]"):
                for first in select.xpath(".//option")[:1]:
                    first.set("selected")
            # lxml keeps the line break that follows <textarea>, and a browser drops it.
            yield {name: value.removeprefix("\n") for name, value in form.form_values()}


def stamped_form(response, address=None, **having):
    """The first of those forms that has a stamp, and these values."""
    forms = [form for form in forms_of(response, address) if STAMP in form and having.items() <= form.items()]
    assert forms, f"{response.request['PATH_INFO']} has no stamped form for {address}"
    return forms[0]


def stamp_on(response, address=None, **having):
    return {STAMP: stamped_form(response, address, **having)[STAMP]}


def save(client, address, data=None, *, page=None, having=None, **options):
    """Post `data` from a page that has just been opened. `page` is where the form is, if not at its own address."""
    stamp = stamp_on(client.get(page or address, follow=True), address, **having or {})
    return client.post(address, (data or {}) | stamp, **options)
