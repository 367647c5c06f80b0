import re

from django.db import migrations

from inspections.catalogue.review.answer_keys import keys_of
from inspections.tabular.text import spaceless

BATCH = 5000
MEASUREMENT = re.compile(r"[<>≤≥±?]|-?\d+(?:[.,/]\d+)*%?")


def give_phrases_their_keys(apps, schema_editor):
    phrases, last = apps.get_model("catalogue", "Phrase").objects.order_by("pk"), 0
    fields = ("pk", "text", "note", "clause", "section", "stated")
    while batch := list(phrases.filter(pk__gt=last).values_list(*fields)[:BATCH]):
        keys = {pk: keys_of(*typed) for pk, *typed in batch}
        with schema_editor.connection.cursor() as cursor:
            cursor.executemany(
                "UPDATE catalogue_phrase SET statement = %s, subject = %s WHERE id = %s",
                [(each.statement, each.subject, pk) for pk, each in keys.items()],
            )
        last = batch[-1][0]


def particulars(phrase):
    return MEASUREMENT.findall(spaceless(phrase.text)), spaceless(phrase.note)


def narrow_the_answers(apps, schema_editor):
    """ "No defect" keeps the measurements and the remark that it was given for. Others are defects again."""
    phrases, answers = (apps.get_model("catalogue", name).objects for name in ("Phrase", "Settlement"))
    for answer in list(answers.filter(is_defect=False, outcome="").select_related("example")):
        given, worded = answer.example, phrases.filter(wording=answer.wording)
        alike = {phrase.statement: phrase for phrase in worded if particulars(phrase) == particulars(given)}
        worded.update(is_defect=True, rectified=False)
        answers.filter(pk=answer.pk).update(wording=given.statement, outcome="no_defect")
        for statement, phrase in alike.items():
            phrases.filter(statement=statement).update(is_defect=False)
            copied = {"example": phrase, "user_id": answer.user_id, "created_at": answer.created_at}
            answers.get_or_create(wording=statement, defaults={"is_defect": False, "outcome": "no_defect", **copied})
    # Until a worker has read the records again.
    phrases.filter(is_defect=True, attribute="").exclude(wording__in=answers.values("wording")).update(doubt="unplaced")


class Migration(migrations.Migration):
    dependencies = [("catalogue", "0002_doubts_and_outcomes")]

    operations = [migrations.RunPython(give_phrases_their_keys), migrations.RunPython(narrow_the_answers)]
