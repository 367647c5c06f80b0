import pytest

from mining.associations.models import Mark
from tests.api.conftest import Program, error_of
from tests.pages import stamped_form


@pytest.mark.parametrize(("status", "note"), [("dismissed", "Mine"), ("", "")])
def test_a_save_from_an_older_page_erases_nothing_and_keeps_what_was_typed(rule, as_manager, as_admin, status, note):
    url = rule.get_absolute_url()
    older = stamped_form(as_manager.get(url))
    as_admin.post(url, older | {"status": "confirmed", "note": "Theirs"})

    refused = as_manager.post(url, older | {"status": status, "note": note})

    assert Mark.objects.get().note == "Theirs"
    assert "Last changed by admin" in refused.text
    assert "Theirs" in refused.text
    as_manager.post(url, stamped_form(refused))
    assert Mark.objects.values_list("status", "note").get() == (status or "confirmed", note or "Theirs")


def test_a_program_replaces_anothers_note_only_by_showing_that_it_has_read_it(rule, manager, admin):
    program, rules = Program(manager), f"association-runs/{rule.run_id}/rules/"
    url, mine = f"{rules}{rule.number}/mark/", {"status": "dismissed", "note": "Mine"}
    older = program.rows(rules)[rule.number - 1].get("mark_version")
    Program(admin).put(url, {"status": "confirmed", "note": "Theirs"})

    refused = program.put(url, mine), program.put(url, mine | {"version": older}), program.delete(url)

    assert [error_of(each, 409)["code"] for each in refused] == ["conflict"] * 3
    assert Mark.objects.get().note == "Theirs"
    version = program.rows(rules)[rule.number - 1]["mark_version"]
    assert program.put(url, mine | {"version": version}).json() == mine
    assert program.put(url, {"status": "obvious"}).status_code == 200
