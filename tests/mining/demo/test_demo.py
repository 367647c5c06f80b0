import pytest
from django.core.management import CommandError, call_command

from inspections.catalogue.models import Phrase
from inspections.models import Inspection
from mining.demo.loading import load_demo
from mining.fleet.models import OpenDefect
from qizhongjixie.jobs.progress import SILENT


@pytest.mark.django_db
def test_simulated_records_never_go_among_real_ones():
    with pytest.raises(CommandError, match="never go among real"):
        call_command("load_demo")
    assert not Inspection.objects.exists()


def test_the_demo_has_a_folder_of_its_own_and_ignores_the_real_database(embedded_site):
    embedded_site.environment |= {"QZJX_DEMO": "1", "DATABASE_URL": "mysql://real@127.0.0.1:1/qizhongjixie"}
    code = "from django.db import connection; print(connection.settings_dict['NAME'])"
    shown = embedded_site.run("shell", "-v0", "-c", code).stdout.strip()
    assert shown == str(embedded_site.folder / "demo" / "qizhongjixie.sqlite3")


@pytest.mark.django_db
def test_the_demo_has_several_years_types_and_owners_and_something_to_act_on():
    load_demo(SILENT)
    inspections = Inspection.objects.current().filter(record_kind="statutory")
    assert len(inspections.dates("date", "year")) >= 8
    assert [inspections.values(field).distinct().count() for field in ("equipment_type", "owner")] == [4, 6]
    assert not Phrase.objects.filter(item="", findings__inspection__in=inspections).exists()
    assert OpenDefect.objects.major().exists()


def test_the_chinese_demo_is_in_chinese_whatever_the_system_speaks(embedded_site):
    embedded_site.environment |= {"QZJX_DEMO": "zh", "QZJX_LANGUAGE": "en"}
    code = "from django.conf import settings as s; print(s.DEMO, s.LANGUAGE_CODE, s.DATA_DIR.name)"
    assert embedded_site.run("shell", "-v0", "-c", code).stdout.split() == ["True", "zh-hans", "demo-zh"]
