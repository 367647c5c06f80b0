"""A small site that has one of everything, and an address for each of its URL patterns."""

import io
from datetime import date
from types import SimpleNamespace
from uuid import uuid4

import xlsxwriter
from django.core.files.base import ContentFile
from django.urls import URLResolver, get_resolver, reverse
from django.utils import timezone

from inspections.brakelogs.models import Adjustment, Hoist, LabelSpan, LogUpload
from inspections.catalogue import editing
from inspections.catalogue.review import decisions as settling
from inspections.groups.models import Grouping
from inspections.groups.names import INSPECTOR
from inspections.measurements.models import Measurement
from inspections.models import Equipment, Finding
from inspections.uploads import service as uploading
from mining.analysis.updating import analyse_fleet
from mining.associations import service as associations
from mining.associations.comparing import compare
from mining.associations.marking import mark_rule
from mining.brakes import decisions as choosing
from mining.brakes import tasks
from mining.brakes.acknowledging import Seen, acknowledge
from mining.brakes.diagnosing import diagnose_again
from mining.brakes.models import Episode
from mining.brakes.training.options import PretreatOptions, TrainOptions
from mining.brakes.training.pretreating import pretreat
from mining.brakes.training.versions import train as train_brakes
from mining.fleet import decisions
from mining.fleet.models import LookAlike
from mining.fleet.rates.group_ids import segment_id
from mining.preprocessing.options import Options
from mining.preprocessing.service import preprocess
from mining.reliability.models import Group, Precursor
from mining.signals.campaigns import start_campaign
from mining.trees.service import train
from qizhongjixie.accounts.models import Token, User
from qizhongjixie.accounts.tokens import issue_token
from qizhongjixie.files.storage import save_file
from qizhongjixie.jobs.progress import SILENT
from qizhongjixie.messages import Message
from tests.mining.brakes.logs import imported
from tests.mining.reliability.logs import days_ago, log_with_a_precursor, stop
from tests.mining.signals.fleets import store_signals
from tests.support import PASSWORD, csv_bytes, import_rows, run_jobs

ROLES = {
    "inspector": "inspector",
    "other_inspector": "inspector",
    "manager": "manager",
    "other_manager": "manager",
    "admin": "admin",
}


def make_people(typed=str):
    return {
        name: User.objects.create_user(typed(name), PASSWORD, role=role, full_name=typed(name.title()))
        for name, role in ROLES.items()
    }


def populate(people, typed=str):
    """`typed` makes each text that a person would type. The inspector uploads, and the manager analyses."""
    site = SimpleNamespace(**people)
    site.verdict = typed("Referred")
    _add_records(site, typed)
    _add_decisions(site, typed)
    _add_analyses(site, typed)
    _add_brakes(site, typed)
    _add_other_kinds(site, typed)
    _add_letters(site, typed)
    analyse_fleet()
    site.precursor, site.look_alike = Precursor.objects.get(then_is_breakdown=True), LookAlike.objects.first()
    site.group = Group.objects.get(dimension="plant")
    site.segment = SimpleNamespace(pk=segment_id("owner", typed("owner 0")))
    [site.signal] = store_signals((None, {"owner": typed("owner 0")}, "rising", "2023-03"))
    site.campaign, _is_new = start_campaign(site.signal, site.manager, timezone.localdate())
    issue_token(site.inspector, typed("script"), by=site.inspector)
    site.token = Token.objects.filter(user=site.inspector).last()
    site.job = tasks.diagnose_hoist.enqueue(
        site.inspector, Message("%(name)s", name=typed("job")), hoist_id=site.hoist.pk
    )
    return site


def _inspections(site, typed):
    """Sixty cranes for three years. Findings 1 and 2 go together, and each kind of finding has its verdict."""
    kinds = [
        ("pass", ""),
        ("P1", f"{typed('qqq')}\n{typed('zzz')}"),
        (site.verdict, f"吊钩裂纹 {typed('x')}\n轨道松动"),
    ]
    details = ("owner", "maker", "equipment_type", "capacity", "span")
    for number in range(180):
        crane, year = divmod(number, 3)
        verdict, finding = kinds[(crane + year) % 3]
        yield (
            {"report_no": typed(f"R{number}"), "equipment_code": typed(f"C{crane}"), "date": f"{2021 + year}-03-15"}
            | {name: typed(f"{name} {crane % 2}") for name in details}
            | {"kind": f"{typed('kind')} (statutory inspection)"}
            | {"verdict": verdict, "finding": finding, "deadline": f"{2021 + year}-04-15", typed("qx"): typed("y")}
            | {"Inspector": typed(f"Ann {crane % 2}"), f"Group: {typed('zone')}": typed(f"zone {crane % 2}")}
        )


def _workbook(rows, sheet):
    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"strings_to_formulas": False}) as book:
        page = book.add_worksheet(sheet[:31])
        for number, cells in enumerate([rows[0], *(row.values() for row in rows)]):
            page.write_row(number, 0, list(cells))
    return content.getvalue()


def _add_records(site, typed):
    from inspections.reader.answers import SheetAnswers
    from inspections.uploads.importing import import_files

    rows = list(_inspections(site, typed))
    file = ContentFile(_workbook(rows, typed("S").replace("/", "")), name=f"{typed('ledger').replace('/', '')}.xlsx")
    [site.upload] = import_files([file], SheetAnswers(columns={typed("qx"): "ignore"}), site.inspector)
    site.rows = [{name: value for name, value in row.items() if name != typed("qx")} for row in rows]
    site.withdrawn = import_rows([site.rows[2] | {"report_no": typed("W1")}], site.inspector)
    uploading.start_withdrawal(site.withdrawn, site.inspector)

    site.grouping = Grouping.objects.exclude(name=INSPECTOR).get()
    site.batch = uuid4()
    changing = [site.rows[1] | {"owner": typed("new owner")}, site.rows[2] | {"report_no": typed("D1")}]
    doubtful = [{"report_no": typed("Q1"), "date": typed("soon"), "track": typed("hm"), typed("cab"): "0"}]
    site.draft, site.doubtful = (
        uploading.receive(ContentFile(csv_bytes(each), name=file.name[:-4] + "csv"), site.inspector, site.batch)
        for each in (changing, doubtful)
    )
    for draft in (site.draft, site.doubtful):
        uploading.start_preview(draft, site.inspector)
    run_jobs()


def _add_decisions(site, typed):
    site.finding = Finding.objects.filter(phrase__text__contains="qqq").first()
    site.inspection, site.phrase = site.finding.inspection, site.finding.phrase
    site.crane = site.inspection.equipment
    settling.settle(site.phrase, settling.OWN_NAME, site.manager)
    item = {"name_en": typed("Gizmo"), "name_zh": typed("甲乙丙"), "attribute": "cab", "severity": 2}
    item |= {"major_hazard": True, "synonyms": [typed("widgetry")], "clauses": {}}
    site.item = editing.save_item(None, item, site.admin)
    editing.map_verdict(typed("Fine"), "pass", site.admin)
    run_jobs()
    closure = {"closed_on": date(2024, 1, 1), "person": typed("Li"), "note": typed("mended")}
    decisions.close_defect(site.inspection, site.phrase, site.manager, **closure)
    site.alias, into = Equipment.objects.order_by("-pk")[:2]
    decisions.merge_cranes(site.alias, into, site.manager)


def _add_analyses(site, typed):
    site.dataset = preprocess(Options(owners=[typed("owner 0"), typed("owner 1")]), site.manager)
    thresholds = associations.site_thresholds()._asdict()
    site.run = associations.mine(site.dataset, level="item", user=site.manager, **thresholds)
    mark_rule(site.manager, site.run.rules.first(), "confirmed", typed("so it is"))
    site.comparison = compare(site.run, "owner", typed("owner 0"), typed("owner 1"), site.manager, SILENT)
    site.tree = train(site.dataset, level="item", user=site.manager)
    site.leaf = site.tree.rules.first().leaf


def _add_brakes(site, typed):
    site.hoist = Hoist(name=typed("Main shaft"))
    choosing.add_hoist(site.hoist, site.inspector)
    readings = [
        {"clearance": 1.5 + n % 7 / 100, typed("probe"): n % 2 + n % 5 / 10, "fault": ["ok", typed("worn")][n % 2]}
        for n in range(60)
    ]
    name = f"{typed('log').replace('/', '')}.csv"
    site.log = imported(site.hoist, csv_bytes(readings), site.inspector, name)
    site.span = LabelSpan(log=site.log, first=1, last=1, label=typed("worn"), user=site.manager)
    site.adjustment = Adjustment(hoist=site.hoist, at=timezone.now(), user=site.manager)
    for note in (site.span, site.adjustment):
        choosing.add_note(note)
    site.pretreatment = pretreat(site.hoist, PretreatOptions([site.log.pk]), site.manager)
    site.model = train_brakes(site.pretreatment, TrainOptions(["ok"]), site.manager)
    choosing.activate(site.hoist, site.model, site.manager)
    diagnose_again(site.hoist)
    site.episode = Episode.objects.first()
    acknowledge(site.hoist, [Seen(site.episode.pk)], typed("seen"), site.manager)

    file = save_file("brake-uploads", ContentFile(csv_bytes([readings[1] | {"clearance": typed("wide")}])))
    site.log_draft = LogUpload.objects.create(hoist=site.hoist, name=name, file=file, user=site.inspector)
    title = Message("%(name)s", name=name)
    tasks.read_log.enqueue(site.inspector, title, upload_id=site.log_draft.pk, then_import=False)
    run_jobs()


def _add_other_kinds(site, typed):
    """A register, one of whose codes is also logged without its hyphen; breakdowns; and a rope that wears."""
    register = [
        {"Equipment code": typed(code), "Everyday name": typed(f"Ladle {code}"), "Workshop": typed("Melt shop")}
        for code in ("C0", "C1", "Q-1")
    ]
    import_rows(register, site.inspector, kind="register")
    import_rows(
        [*log_with_a_precursor(typed), stop(typed("Q1"), days_ago(9), Plant=typed("Melt shop"))], site.inspector
    )
    crane = {"Equipment code": typed("C0"), "Position": typed("main"), "Nominal": 20, "Unit": "mm"}
    values = [
        crane | {"Date": days_ago(30 * months), "Parameter": name, "Measured value": 18.9 + months / 10}
        for months in range(6)
        for name in ("Rope diameter", typed("Gap"))
    ]
    import_rows(values, site.inspector, kind="measurement")
    site.measurement = Measurement.objects.exclude(quantity="").first()


def _add_letters(site, typed):
    """A batch; a reply that has closed one defect, and could close more; and one that has closed none."""
    from mining.letters import sheet
    from mining.letters.replies.preview import preview_of
    from mining.letters.replies.service import close_confirmed
    from tests.mining.letters import owners

    details = {name: typed(name)[:20] for name in ("issuer", "contact", "prefix")}
    site.letters = owners.write_letters(user=site.manager, **details)
    site.letter = site.letters.letters.first()
    first, *rest = owners.rows_of(owners.filled_in(owners.blank_sheet(site.letters, site.letter.owner)))[3:]
    signed = {sheet.PERSON.name_zh: "Wang " + typed("Li")}
    rows = [dict(zip(first, row, strict=True)) | signed for row in rest]
    rows[1][sheet.WORK.name_zh] = typed("soon")
    name = f"{typed('reply').replace('/', '')}.csv"
    reply = owners.send(csv_bytes(rows[:1]), name=name, user=site.manager)
    site.closing = close_confirmed(reply, site.manager, accepted=preview_of(reply).held)
    site.reply = owners.send(csv_bytes(rows[1:4]), name=name, user=site.manager)
    site.reply_file = site.reply.files.get()


def url_patterns(resolver=None, namespace=""):
    """Every pattern of the site, by its full name."""
    found = {}
    for entry in (resolver or get_resolver()).url_patterns:
        if isinstance(entry, URLResolver):
            found |= url_patterns(entry, f"{namespace}{entry.namespace}:" if entry.namespace else namespace)
        else:
            assert entry.name, f"{entry} needs a name"
            found[namespace + entry.name] = entry
    return found


# What the `pk` of a pattern names. The longest beginning of its name decides.
SUBJECTS = {
    "token": ["accounts:revoke"],
    "inspector": ["accounts:user", "accounts:unlock"],
    "job": ["jobs:", "api:jobs"],
    "draft": ["uploads:", "api:uploads"],
    "upload": ["uploads:withdraw", "api:uploads-withdraw", "uploads:read_again", "api:uploads-read-again"],
    "withdrawn": ["uploads:restore", "api:uploads-restore"],
    "inspection": ["inspections:", "uploads:correct", "api:inspections"],
    "grouping": ["groupings:"],
    "phrase": ["catalogue:"],
    "dataset": ["preprocessing:", "api:preprocessing", "associations:new", "associations:count", "trees:new"],
    "run": ["associations:", "api:associations"],
    "tree": ["trees:", "api:trees"],
    "crane": ["fleet:", "api:fleet"],
    "letters": ["letters:", "api:letters"],
    "letter": ["letters:letter", "api:letters-letter"],
    "reply": ["letters:reply", "api:letters-reply"],
    "reply_file": ["letters:reply_file", "api:letters-reply-file"],
    "closing": ["letters:closing", "api:letters-closing"],
    "alias": ["fleet:unmerge"],
    "segment": ["fleet:segment"],
    "look_alike": ["fleet:look_alike"],
    "group": ["reliability:"],
    "precursor": ["reliability:precursor", "api:reliability"],
    "signal": ["signals:detail", "signals:start", "api:signals"],
    "campaign": ["signals:", "api:campaigns"],
    "hoist": ["brakes:", "brakes:logs", "brakes:models", "api:hoist"],
    "log": ["brakes:log", "brakes:download", "brakes:original", "brakes:withdraw", "api:brake"],
    "log_draft": ["brakes:preview"],
    "adjustment": ["brakes:remove_adjustment"],
    "span": ["brakes:remove_span"],
    "pretreatment": ["brakes:pretreatment"],
    "model": ["brakes:model"],
    "episode": ["api:episode"],
}


def addresses(site=None, number=1):
    """An address for every pattern. Without a site, each id is `number`."""
    words = {"batch": site.batch if site else uuid4(), "key": site.item if site else "nothing"}
    words |= {"step": "duplicates", "dimension": "owner"}

    def value(name, part):
        if (name, part) == ("reliability:groups", "dimension"):
            return "part"
        if part in words and "wear" not in name:
            return words[part]
        return _id(site, name, part) if site else number

    return {
        name: reverse(name, kwargs={part: value(name, part) for part in pattern.pattern.converters})
        for name, pattern in url_patterns().items()
    }


def _id(site, name, part):
    if "wear" in name:
        measured = site.measurement
        return {
            "crane_id": measured.inspection.equipment_id,
            "subject": measured.subject,
            "key": measured.quantity_key,
        }[part]
    if part == "number":
        return site.leaf if "trees" in name else site.comparison.pk if "comparison" in name else 1
    if part != "pk":
        return getattr(site, part.removesuffix("_id")).pk
    fitting = [(len(start), key) for key, starts in SUBJECTS.items() for start in starts if name.startswith(start)]
    return getattr(site, max(fitting)[1]).pk


def body_of(response):
    return b"".join(response.streaming_content) if response.streaming else response.content
