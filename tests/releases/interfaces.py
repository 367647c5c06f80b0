"""What programs may rely on, as lines of text. A later release may add lines, and must keep every one."""

import hashlib
import inspect
from argparse import SUPPRESS

from django.core.management import get_commands, load_command_class
from django.core.management.base import BaseCommand
from drf_spectacular.generators import SchemaGenerator

from mining import engine, library
from qizhongjixie.celery import app
from qizhongjixie.jobs.queueing import TASKS
from tests.support import ROOT

PACKAGES = ("qizhongjixie", "inspections", "mining")


def interfaces():
    return sorted({*_api(), *_commands(), *_exports(engine), *_exports(library), *_tasks()})


def migrations():
    paths = [path for package in PACKAGES for path in (ROOT / package).rglob("migrations/0*.py")]
    return {
        path.relative_to(ROOT).as_posix(): hashlib.sha256(path.read_text(encoding="utf-8").encode()).hexdigest()
        for path in sorted(paths)
    }


def _api():
    reference = SchemaGenerator().get_schema(public=True)

    def shape(place, schema):
        if "$ref" in schema:
            schema = reference["components"]["schemas"][schema["$ref"].rpartition("/")[2]]
        yield f"{place}: {schema.get('type', 'any')}"
        yield from (f"{place} = {choice}" for choice in schema.get("enum", ()))
        for part in schema.get("allOf", ()):
            yield from shape(place, part)
        for name, part in schema.get("properties", {}).items():
            yield from shape(f"{place}.{name}", part)
        if "items" in schema:
            yield from shape(f"{place}[]", schema["items"])

    for path, operations in reference["paths"].items():
        for method, operation in operations.items():
            place = f"{method.upper()} {path}"
            for parameter in operation.get("parameters", ()):
                yield from shape(f"{place} ?{parameter['name']}", parameter["schema"])
            for name, body in {"body": operation.get("requestBody", {}), **operation["responses"]}.items():
                yield f"{place} {name}"
                for content in body.get("content", {}).values():
                    yield from shape(f"{place} {name}", content["schema"])


def _commands():
    djangos = {action.dest for action in BaseCommand().create_parser("", "")._actions}
    for name, app_name in get_commands().items():
        if app_name.startswith(PACKAGES) and name != "load_demo":
            yield f"qizhongjixie {name}"
            for action in load_command_class(app_name, name).create_parser("", name)._actions:
                if action.dest not in djangos and action.help != SUPPRESS:
                    yield from (f"qizhongjixie {name} {option}" for option in action.option_strings)


def _exports(package):
    for name in package.__all__:
        yield from _signature(f"{package.__name__}.{name}", getattr(package, name))


def _tasks():
    """A job that was waiting at an upgrade names its task and arguments."""
    app.loader.import_default_modules()
    for name, task in TASKS.items():
        if name.startswith(PACKAGES):
            yield from _signature(f"task {name}", task.work)


def _signature(name, thing):
    yield name
    if callable(thing) and not (inspect.isclass(thing) and issubclass(thing, Exception)):
        named = [each for each in inspect.signature(thing).parameters.values() if each.kind != each.VAR_KEYWORD]
        yield from (f"{name}({each.name})" for each in named)
