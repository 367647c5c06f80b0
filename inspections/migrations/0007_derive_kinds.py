"""1.0.0 took every row for a statutory inspection, and counted a report under each of its crane's merged codes."""

import re
from collections import defaultdict
from functools import cache
from pathlib import PurePosixPath

from django.db import migrations
from django.db.models import F

from inspections.keys import key_of
from inspections.language.record_kinds import kinds_in_cell, kinds_in_title, kinds_in_titles, only
from inspections.tabular.text import spaceless

STATUTORY, SELF_CHECK, BREAKDOWN = "statutory", "self-check", "breakdown"
LABELLED = re.compile(r".{1,16}[:：]")
FAULT = re.compile(r"故障(现象|描述|内容|情况|原因)|(fault|failure|breakdown)(description|details|symptoms?)?$")
DOWNTIME = re.compile(r"(停机|停用)(时长|时间|小时|工时)|故障(时长|小时|工时)|(down|stoppage)time")
REPAIRER = re.compile(r"(维修|修理|检修|抢修|报修)[人工]|(repaired|fixed)by|repairer")
PART = 500


def derive_kinds(apps, schema_editor):
    inspections = apps.get_model("inspections", "Inspection").objects
    uploads = apps.get_model("inspections", "Upload").objects
    previews = apps.get_model("inspections", "Understanding").objects
    kinds = {}
    # In this order, a hand correction comes after the version that it corrects.
    for upload in uploads.exclude(status="draft").order_by("sequence", "pk"):
        preview = previews.filter(upload=upload).values_list("preview", flat=True).first() or {}
        of_place = cache(lambda file, sheet, preview=preview: kind_of_sheet(preview, file, sheet))
        changes = []
        rows = inspections.filter(upload=upload).values_list("pk", "content", "kind", "file", "sheet", "replaces")
        for pk, content, text, file, sheet, replaces in rows:
            of_source = of_place(file or upload.name, sheet) if upload.checksum else kinds.get(replaces)
            named = kinds_in_cell(text)
            kind = only(named) or (of_source if of_source != STATUTORY else None) or safest(named)
            if kind and kind != STATUTORY:
                kinds[pk] = kind
                changes.append((str(kind), content_of_kind(content, str(kind)), pk))
        if changes:
            with schema_editor.connection.cursor() as cursor:
                cursor.executemany("UPDATE xcjy_data SET record_kind = %s, content = %s WHERE id = %s", changes)
            # Its rows no longer say what was read, so a new reading must not pass for a repeat.
            uploads.filter(pk=upload.pk).update(reading_key=(upload.reading_key or 0) ^ 1)
    if kinds:
        apps.get_model("inspections", "RecordsState").objects.update(version=F("version") + 1)


def kind_of_sheet(preview, file, sheet):
    def is_here(place):
        return (place["file"][-255:], place["sheet"][:200]) == (file, sheet)

    titles = [
        row["text"]
        for row in preview.get("skipped", ())
        if row["reason"]["template"] == "title" and is_here(row["place"]) and not LABELLED.match(row["text"])
    ]
    named = kinds_in_titles((*titles, sheet, PurePosixPath(file).stem))[1]
    tables = [table for table in preview.get("tables", ()) if is_here(table) and table["inspections"]]
    kinds = set(map(kind_of_columns, tables))
    return only(named) or (kinds.pop() if len(kinds) == 1 else None) or safest(named)


def safest(kinds):
    """Nobody can be asked here. A self-check moves no due date, and reading the file again puts the question."""
    return SELF_CHECK if len(kinds) > 1 else only(kinds)


def kind_of_columns(table):
    headings = [(spaceless(column["heading"]), column["field"]) for column in table["columns"]]
    has_faults = any(field == "finding" and FAULT.match(heading) for heading, field in headings)
    if has_faults and any(DOWNTIME.match(heading) or REPAIRER.match(heading) for heading, _field in headings):
        return BREAKDOWN
    named = (only(kinds_in_title(each["heading"])) for each in table["columns"] if each["field"] in ("date", "verdict"))
    return next((kind for kind in named if kind and kind != STATUTORY), None)


def content_of_kind(content, kind):
    """As `uploads.storing.identity.of_kind`. Identities stay as they are, as people's decisions hang on them."""
    bits = (content + key_of("record_kind", kind)) % 2**64
    bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9 % 2**64
    bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EB % 2**64
    return ((bits ^ (bits >> 31)) + 2**63) % 2**64 - 2**63


def count_reports_once(apps, schema_editor):
    inspections = apps.get_model("inspections", "Inspection").objects
    merged = apps.get_model("inspections", "Equipment").objects.exclude(merged_into=None)
    crane_of = dict(merged.values_list("pk", "merged_into"))
    codes, copies = list({*crane_of, *crane_of.values()}), defaultdict(list)
    fields = ("pk", "equipment", "upload__checksum", "report_no", "date", "is_reinspection", "record_kind")
    for start in range(0, len(codes), PART):
        rows = inspections.filter(is_current=True, equipment__in=codes[start : start + PART]).values_list(*fields)
        for pk, code, checksum, number, day, is_reinspection, kind in rows:
            if number or (day and kind == STATUTORY):
                report = (crane_of.get(code, code), spaceless(number), day, is_reinspection, kind)
                copies[report].append((not checksum, pk, code))
    second = [pk for group in copies.values() for _, pk, code in group if code != max(group)[-1]]
    for start in range(0, len(second), PART):
        inspections.filter(pk__in=second[start : start + PART]).update(is_current=False)
    if second:
        state = apps.get_model("inspections", "RecordsState").objects
        state.update(version=F("version") + 1, inspections=F("inspections") - len(second))


class Migration(migrations.Migration):
    dependencies = [("inspections", "0006_corrections_and_readers")]

    operations = [
        migrations.RunPython(derive_kinds, migrations.RunPython.noop),
        migrations.RunPython(count_reports_once, migrations.RunPython.noop),
    ]
