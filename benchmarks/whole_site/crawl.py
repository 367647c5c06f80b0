"""Time one page of each kind, each API list, and the last page of each.

Prints {name: [first, best, queries, again]}. `best` is with an empty cache, as after a change; `again` is cached.
Arguments keep it to the views whose names start with one of them.
"""

import html
import json
import re
import sys
import time
import timeit
from collections import deque
from collections.abc import Iterator
from typing import Any

import django
from django.core.cache import cache
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.urls import NoReverseMatch, Resolver404, get_resolver, resolve, reverse

ROUNDS, REPEATS = 5, 3
START = "/overview/"
LINK = re.compile(r'(?:href|hx-get)="([/?][^"#]*)"')
DOWNLOAD = re.compile(r"format=|/static/|/download/|/file/|/template/|/export/|/api/v1/(docs|schema)")
LIVE_COUNT = "/rules/new/1/count/?level=attribute&min_support=5&min_confidence=60"
# One crane, the same in full width, a common owner, nearly every row, one row in twenty, and nothing.
SEARCHES = [f"search={text}" for text in ("QZ-00007", "ｑｚ－００００７", "Port", "0", "17", "起重")]
# Filters that many rows pass; then those that few or none do.
OF_RECORDS = ["upload=1", "defect=cab", "verdict=P2", "date_to=2023-01-01", "crane=5", "defect=hydraulic&verdict=pass"]
OF_RECORDS += ["owner=Example+Port&date_to=2019-12-31", "equipment_type=none", "search=SIM-0000099"]
OF_CRANES = ["group=owner:Example+Port", "item=hydraulic", "location=none"]
QUERIES = {
    ("/inspections/", "/api/v1/inspections/"): [*SEARCHES, *OF_RECORDS],
    ("/cranes/", "/overview/defects/", "/api/v1/equipment/", "/api/v1/defects/"): [*SEARCHES, *OF_CRANES],
    ("/inspect-next/", "/api/v1/inspect-next/"): SEARCHES[:3],
    ("/overview/group/", "/overview/items/cab/"): OF_CRANES[:1],
}
FILTERED = [f"{path}?{query}" for paths, queries in QUERIES.items() for path in paths for query in queries]


def api_addresses() -> Iterator[str]:
    for name in get_resolver().namespace_dict["api"][1].reverse_dict:
        for arguments in ([], [1]) if isinstance(name, str) else ():
            try:
                yield reverse(f"api:{name}", args=arguments)
            except NoReverseMatch:
                continue


def kind_of(address: str) -> str | None:
    if address in FILTERED:
        return address
    path, _, query = address.partition("?")
    try:
        name = resolve(path).view_name
    except Resolver404:
        return None
    return f"{name}, last page" if re.search(r"page=(last|\d\d+)", query) else name


def measure(client: Client, address: str) -> tuple[Any, list[float]]:
    times = []
    for _ in range(ROUNDS):
        cache.clear()  # or a count would be timed only once
        start = time.perf_counter()
        response = client.get(address)
        times.append(time.perf_counter() - start)
        if response.status_code != 200 or response.streaming:
            break
    with CaptureQueriesContext(connection) as queries:
        client.get(address)
    counted = len(queries)
    again = min(timeit.repeat(lambda: client.get(address), number=1, repeat=REPEATS))
    return response, [times[0], min(times), counted, again]


def main(wanted: tuple[str, ...]) -> dict[str, list[float]]:
    from mining.analysis.updating import analyse_fleet
    from mining.fleet.lists.indexing import store_blocks
    from qizhongjixie.accounts.models import User

    analyse_fleet()
    store_blocks()  # as a worker does after an import
    client = Client(SERVER_NAME="localhost")
    admin = User.objects.get_or_create(username="benchmark", role="admin")[0]
    client.force_login(admin, "django.contrib.auth.backends.ModelBackend")

    waiting, seen, figures = deque([START, LIVE_COUNT, *FILTERED, *api_addresses()]), set(), {}
    while waiting:
        address = waiting.popleft()
        if DOWNLOAD.search(address) or (kind := kind_of(address)) in seen or kind is None:
            continue
        if wanted and address != START and not kind.startswith(wanted):
            continue
        seen.add(kind)
        response, measured = measure(client, address)
        if response.status_code == 302:
            waiting.append(response.url)
        elif response.status_code == 200 and not response.streaming:
            figures[kind], path = measured, address.partition("?")[0]
            if "html" in response["Content-Type"]:
                links = map(html.unescape, LINK.findall(response.text))
                waiting += [path + link if link.startswith("?") else link for link in links]
            elif "json" in response["Content-Type"] and "next" in response.json():
                waiting.append(f"{path}?page=last")
    return figures


if __name__ == "__main__":
    django.setup()
    print(json.dumps(main(tuple(sys.argv[1:]))))
