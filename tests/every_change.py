"""A site on which people have made every kind of change, so that it has every kind of audit event."""

import io
from datetime import date

from axes.models import AccessAttempt
from django.core.management import call_command
from django.urls import reverse
from django.utils import timezone

from inspections.brakelogs.limits import Bounds
from inspections.brakelogs.models import Adjustment, Hoist, LabelSpan
from inspections.catalogue import editing
from inspections.catalogue.review import decisions as settling
from inspections.groups.models import JoinedName, NameOffer
from inspections.measurements.editing import set_series_limit, set_site_limit, stamp
from inspections.measurements.terms import Setting
from inspections.models import Equipment, Finding, Inspection
from inspections.records.choices import known_items
from mining.associations import service as associations
from mining.associations.comparing import compare
from mining.brakes import corrections
from mining.brakes import decisions as choosing
from mining.brakes import removal as brake_removal
from mining.brakes.training.options import TrainOptions
from mining.brakes.training.versions import train as train_brakes
from mining.fleet import decisions
from mining.fleet.defects.closing import Confirmation
from mining.fleet.merging import codes, names
from mining.letters.batches import delete_batch
from mining.letters.closings import close_defects, undo_closing
from mining.letters.replies.service import discard
from mining.preprocessing.options import Options
from mining.preprocessing.removal import delete_dataset
from mining.preprocessing.service import preprocess
from mining.signals import campaigns
from mining.trees import service as trees
from qizhongjixie.accounts.models import Token
from tests.api.conftest import Program
from tests.conftest import client_of
from tests.inspections.uploads.test_entering import correct
from tests.mining.brakes.logs import imported
from tests.mining.letters.owners import write_letters
from tests.pages import save
from tests.populated import make_people, populate
from tests.support import PASSWORD, run_jobs


def site_with_every_change():
    site = populate(make_people())
    for change in (_accounts, _records, _catalogue, _fleet, _campaigns, _letters, _limits, _analyses, _brakes):
        change(site)
        run_jobs()
    return site


def _accounts(site):
    admin, user = client_of(site.admin), {"username": "li", "role": "inspector", "new_password": PASSWORD}
    admin.post(reverse("accounts:new_user"), user | {"is_active": "on"})
    save(admin, reverse("accounts:user", args=[site.other_inspector.pk]), user | {"username": "wu", "role": "manager"})
    passwords = dict.fromkeys(["old_password", "new_password1", "new_password2"], PASSWORD)
    client_of(site.other_manager).post(reverse("accounts:password"), passwords)
    Token.issue(site.admin, "mislaid")
    admin.post(reverse("accounts:revoke", args=[site.admin.tokens.get().pk]))
    AccessAttempt.objects.create(username="inspector", ip_address="127.0.0.1", failures_since_start=5)
    admin.post(reverse("accounts:unlock", args=[site.inspector.pk]))
    call_command("reset_admin", "li", stdout=io.StringIO())


def _records(site):
    changes = {"date": "2022-03-16", "verdict_text": "P2", "cab": "F", "cab_findings": "Window cracked"}
    changes |= {"inspector": "Li", f"group_{site.grouping.pk}": "North"}
    correct(client_of(site.admin), Inspection.objects.current().get(report_no="R91"), **changes)
    inspection = Inspection.objects.current().get(report_no="R91")
    for name in ("inspections:withdraw", "inspections:restore"):
        client_of(site.admin).post(reverse(name, args=[inspection.pk]))
    for name in ("groupings:stop", "groupings:use"):
        client_of(site.admin).post(reverse(name, args=[site.grouping.pk]))
    name, into = site.grouping.values.values_list("text", flat=True).order_by("pk")[:2]
    offer = NameOffer(key=1, grouping=site.grouping.name, name=name, into=into)
    names.tell_names_apart(offer, site.manager)
    names.offer_names_again(offer.key, site.manager)
    names.join_names([(offer.grouping, name, into)], site.manager)
    names.separate_names(JoinedName.objects.get().key, site.manager)


def _catalogue(site):
    phrase = Finding.objects.filter(phrase__text__contains="zzz").first().phrase
    settling.settle(phrase, "hook_latch", site.manager)
    settling.unsettle(phrase, site.manager)
    changes = {"severity": 1, "retired": True, "synonyms": ["thingummy"], "clauses": {"2016": ["B1", "B2"]}}
    editing.save_item(site.item, changes, site.admin)
    item = {"name_en": "Gadget", "name_zh": "丁戊己", "attribute": "cab", "severity": 2, "major_hazard": False}
    editing.reset_item(editing.save_item(None, item | {"synonyms": [], "clauses": {}}, site.admin), site.admin)


def _fleet(site):
    finding = Finding.objects.filter(inspection__report_no="R2", inspection__is_current=True).first()
    decisions.close_defect(finding.inspection, finding.phrase, site.manager, closed_on=date(2024, 1, 2), person="Li")
    decisions.reopen_defect(finding.inspection, finding.phrase, site.manager)
    retired, alias, into = (Equipment.objects.get(code=code) for code in ("C50", "C11", "C12"))
    decisions.retire_crane(retired, date(2024, 1, 3), site.manager)
    decisions.merge_cranes(alias, into, site.manager)
    decisions.unmerge_crane(alias, site.manager)
    decisions.set_crane_interval(into, 6, site.manager)
    decisions.set_type_interval("Tower crane", 6, site.manager)
    codes.tell_apart(site.look_alike, site.manager)
    codes.offer_again(site.look_alike, site.manager)


def _campaigns(site):
    campaigns.set_first_day(site.campaign, date(2023, 1, 1), site.manager)
    for change in (campaigns.end_campaign, campaigns.resume_campaign, campaigns.end_campaign):
        change(site.campaign, site.manager)
    campaigns.delete_campaign(campaigns.start_campaign(site.signal, site.manager)[0], site.manager)


def _letters(site):
    undo_closing(site.closing, site.manager)
    [defect] = site.closing.defects.values_list("inspection", "phrase")
    close_defects([defect], Confirmation(date(2024, 6, 1), "Li", "seen"), site.manager)
    discard(site.reply, site.manager)
    delete_batch(write_letters(show="overdue", user=site.manager), site.manager)


def _limits(site):
    measured, unset = site.measurement, stamp(Setting())
    set_site_limit(measured, Setting(7, True), site.admin, unset)
    set_series_limit(measured.inspection.equipment_id, measured, Setting(19), site.admin, unset)


def _analyses(site):
    own = sorted(item.key for item in known_items() if item.name_en in {"qqq", "zzz"})
    options = Options(
        date_from="2021-01-01",
        uploads=[site.upload.pk],
        merged_items=[own],
        ignored_items=["hook_latch"],
        attributes_left_out=["safety_devices"],
        duplicates="same_day",
    )
    dataset = preprocess(options, site.manager)
    associations.keep_thresholds(site.admin, 0.073, 0.7)
    limits = {"max_len": 2, "antecedents": ["track"], "consequents": ["components"]}
    run = associations.mine(dataset, level="attribute", min_support=0.073, min_confidence=0.7, **limits)
    compare(run, "period", ["2021-01-01", "2021-12-31"], ["2022-01-01", "2023-12-31"], site.manager)
    associations.delete_run(site.manager, run)
    trees.delete_run(trees.train(dataset, algorithm="c45", user=site.manager), site.manager)
    delete_dataset(dataset, site.admin)


def _brakes(site):
    limits = site.hoist.limits | {"clearance": Bounds(0.5, 1.8), "other:probe": Bounds(highest=9)}
    site.hoist.shoes_per_disc = 6
    choosing.configure(site.hoist, limits, site.admin)
    for withdrawn in (True, False):
        corrections.set_withdrawn(site.log, withdrawn, site.admin)
    for note in (
        LabelSpan(log=site.log, first=2, last=2, label="worn", user=site.manager),
        Adjustment(hoist=site.hoist, at=timezone.now(), user=site.manager),
    ):
        choosing.add_note(note)
        choosing.remove_note(note, site.manager)
    choosing.mark_healthy(site.hoist, timezone.now(), timezone.now(), site.manager)
    astray = imported(site.hoist, b"time,clearance\n2025-03-01 08:00,1.5", site.inspector)
    corrections.move_log(astray, Hoist.objects.create(name="Auxiliary shaft"), site.inspector)
    corrections.delete_log(astray, site.inspector)
    readings = [{"clearance": 1.5, "probe": 0}, {"clearance": 2.5, "probe": 1}]
    Program(site.inspector).post(f"hoists/{site.hoist.pk}/readings/", {"readings": readings})
    spare = train_brakes(site.pretreatment, TrainOptions(["ok"], ["clearance"], "c45"), site.manager)
    brake_removal.delete_model(spare, site.manager)
    brake_removal.delete_hoist(Hoist.objects.create(name="Mistyped"), "Mistyped", site.admin)
