"""What the backup tests put into a site and read back from it. Each function runs in that site's own process."""

import hashlib
import json
import random
import uuid
from datetime import UTC, date, datetime, time
from itertools import count

from django.apps import apps
from django.core.files.base import ContentFile
from django.db import models

from qizhongjixie.accounts.models import User
from qizhongjixie.accounts.roles import Role
from qizhongjixie.database.preparing import prepare_database
from qizhongjixie.files.storage import PIECE_BYTES, named_files, read_file, save_file
from qizhongjixie.models import FilePiece
from tests.support import PASSWORD, import_rows, ledger_row

_random = random.Random(1)
FLOATS = [0.1 + 0.2, 5e-324, 1.7976931348623157e308, 1.0, -1e-7, *(_random.random() for _ in range(200))]
# The same to MySQL's usual collation, in pairs.
TEXTS = ["a\0😀", "A\0😀", "é ", "e", "%s\\'", "起\r\n"]
DOCUMENTS = [
    {"Key": FLOATS, "key": {'a"\\.[0]*': 0.1 + 0.7, "": [0.1 + 0.2], "起\0😀": 2 / 3}, "whole": 2**63 - 1, "no": None},
    FLOATS[-1],
    models.Value(None, models.JSONField()),
    "null",
    [],
    TEXTS,
]


def call(site, function):
    return site.succeed("shell", "-v0", "-c", f"from {__name__} import *; {function.__name__}()")


def own_models():
    packages = ("qizhongjixie", "inspections", "mining")
    return [model for model in apps.get_models() if model.__module__.startswith(packages) and model is not FilePiece]


def add_a_fleet():
    """120 simulated inspections, mined and reported on; 20 more, withdrawn; a brake log; and a job that waits."""
    import numpy as np

    from inspections.brakelogs.models import Hoist, LogUpload
    from inspections.brakelogs.reader.answers import LogAnswers
    from inspections.brakelogs.reader.reading import read_log
    from inspections.uploads.storing.versions import withdraw
    from mining.associations.service import mine
    from mining.brakes.importing import import_log
    from mining.brakes.simulation import as_csv, simulate_cycles
    from mining.fleet.refresh.full import refresh_fleet
    from mining.preprocessing.options import Options
    from mining.preprocessing.service import preprocess
    from mining.preprocessing.tasks import start_preprocessing
    from mining.trees.service import train

    prepare_database()
    user = User.objects.create_user("keeper", PASSWORD, role=Role.ADMIN, full_name="档案员")
    kinds = [("track", "operation_test")] * 30 + [("track",)] * 10 + [()] * 80
    import_rows([ledger_row(number, *kind, owner="模拟港务") for number, kind in enumerate(kinds)], user)
    withdraw(import_rows([ledger_row(number, "cab") for number in range(200, 220)], user, "mistake.csv"), user)
    dataset = preprocess(Options(), user)
    mine(dataset, level="attribute", min_support=0.05, min_confidence=0.6, user=user)
    train(dataset, user=user)
    refresh_fleet()

    log = as_csv(simulate_cycles(np.datetime64("2024-03-15T08:00") + np.arange(3) * np.timedelta64(1, "h"), [], seed=1))
    upload = LogUpload(hoist=Hoist.objects.create(name="Simulated hoist"), name="log.csv", user=user)
    import_log(upload, read_log("log.csv", log, LogAnswers(), "UTC"), user, content=log)
    start_preprocessing(Options(reinspections=True), user)


def add_awkward_rows():
    """Six more rows for every model, whatever its fields. They mean nothing, and are hard to carry."""
    numbers = count(10_000)

    def new_row(model, turn):
        fields = [field for field in model._meta.concrete_fields if field is not model._meta.auto_field]
        row = model(**{field.name: value(field, turn) for field in fields})
        models.Model.save(row, force_insert=True)
        return row

    def value(field, turn):
        if field.null and (turn == 4 or field.is_relation):
            return None
        if field.is_relation:
            return new_row(field.related_model, turn)
        if field.choices:
            return field.choices[-1][0]
        if isinstance(field, models.FileField):
            return save_file("awkward", ContentFile(bytes(range(256)) * turn))
        if isinstance(field, models.CharField | models.TextField):
            return (f"{next(numbers)}" * _is_key(field) + TEXTS[turn])[: field.max_length]
        plain = {
            models.JSONField: DOCUMENTS[turn],
            models.FloatField: FLOATS[turn],
            models.BooleanField: turn % 2 == 0,
            models.BinaryField: bytes(range(256)) * turn,
            models.UUIDField: uuid.uuid4(),
            models.DateTimeField: datetime(2024, 3, 15, 23, 59, 59, 999_999 * (turn % 2), UTC),
            models.DateField: date(1899 + turn, 12, 31),
            models.TimeField: time(4 * turn, 5),
            models.BigIntegerField: next(numbers) - 2**63 if not field.get_internal_type().startswith("Pos") else 1,
            models.IntegerField: next(numbers),
        }
        return next(plain[kind] for kind in plain if isinstance(field, kind))

    for model in own_models():
        for turn in range(len(TEXTS)):
            new_row(model, turn)
    large = ContentFile(_random.randbytes(2 * PIECE_BYTES + 1))
    apps.get_model("inspections.Upload").objects.create(name="large", file=save_file("uploads", large))


def _is_key(field):
    return field.unique or any(field.name in getattr(rule, "fields", ()) for rule in field.model._meta.constraints)


def print_everything():
    """As the models read it, which shares no code with the backup."""

    def shown(model):
        nulls = [models.Q(**{f"{field.name}__isnull": True}) for field in model._meta.concrete_fields if field.null]
        return list(model._base_manager.order_by("pk").values_list(*(f.attname for f in model._meta.fields), *nulls))

    rows = {
        model._meta.label: [json.dumps(row, sort_keys=True, default=repr) for row in shown(model)]
        for model in own_models()
    }
    files = {name: hashlib.sha256(read_file(name)).hexdigest() for name in named_files(own_models())}
    print(json.dumps(rows | {"files": files}))
