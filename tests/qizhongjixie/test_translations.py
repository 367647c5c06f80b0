import re
from collections import Counter

from django.utils import translation

from qizhongjixie.messages import Message
from qizhongjixie.translations import say
from scripts import translations

FIELD = re.compile(r"%\(\w+\)[.\d]*[a-z]")


def test_every_string_has_its_chinese():
    assert translations.untranslated() == []


def test_no_string_is_translated_twice_or_for_nothing():
    keys = Counter(map(translations.key_of, translations.entries()))
    assert [key for key, times in keys.items() if times > 1] == []
    assert set(keys) - set(translations.used()) == set()


def test_translations_keep_their_fields():
    for entry in translations.entries():
        chinese = entry.msgstr or entry.msgstr_plural[0]
        assert set(FIELD.findall(chinese)) == set(FIELD.findall(entry.msgid_plural or entry.msgid)), entry.msgid


def test_the_chinese_says_which_role_it_means():
    # 管理员 alone is both an administrator (系统管理员) and a safety manager (安全管理员).
    either = re.compile("(?<!系统|安全)管理员")
    assert [entry.msgid for entry in translations.entries() if either.search(str(entry))] == []


def test_a_stored_message_is_read_in_the_readers_language():
    stored = Message("Imported %(file)s", file=[Message("Cab"), "100%(x)s"]).to_json()
    assert say(stored) == "Imported Cab, 100%(x)s"
    with translation.override("zh-hans"):
        assert say(stored) == "导入了 司机室, 100%(x)s"


def test_a_chinese_site_speaks_chinese_from_its_first_start(embedded_site):
    embedded_site.environment |= {"QZJX_LANGUAGE": "zh", "PYTHONUTF8": "1"}
    code = "from django.utils.translation import gettext; print(ascii(gettext('Overview')))"
    assert embedded_site.run("shell", "-v0", "-c", code).stdout.strip() == ascii("总览")
