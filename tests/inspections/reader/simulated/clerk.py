"""Writes single cells in a file's style, and notes on each inspection what has been stated about it."""

import datetime

from .formats import can_show
from .records import CRANE_FIELDS, Mark
from .sheets import Cell, number
from .wording import ATTRIBUTES, HEADINGS, TEXTS
from .wording.dates import in_chinese, spell

JUDGED_FIELDS = ("report_no", *CRANE_FIELDS, "owner", "verdict")


class Clerk:
    def __init__(self, rng, style, items):
        self.rng, self.style, self.items = rng, style, items
        self.attributes = list(dict.fromkeys(item.attribute for item in items))
        self.colon = "：" if style.language == "zh" else ": "
        self.languages = ["zh", "en"] if style.bilingual else [style.language]
        self.language_separator = rng.choice([" ", "\n", " / "])
        self.chosen_names = {}
        self.used_marks = False  # only then is there a legend to write
        self.title_owner = ""  # set if the owner is named once, above the table

    def chance(self, probability):
        return self.rng.random() < probability

    def say(self, key):
        return self.rng.choice(TEXTS[self.style.language][key])

    def names(self, key):
        """What this file calls something, in each of its languages. No two things share a name."""
        if key not in self.chosen_names:
            rare = "_rare" if "headings" in self.style.oddities and self.chance(0.5) else ""
            taken = {name for names in self.chosen_names.values() for name in names}
            pools = (HEADINGS[key].get(language + rare, HEADINGS[key][language]) for language in self.languages)
            self.chosen_names[key] = tuple(self.rng.choice([n for n in pool if n not in taken]) for pool in pools)
        return self.chosen_names[key]

    def label(self, key):
        first, *others = self.names(key)
        if self.style.spaced_labels and len(first) <= 4 and first.isalpha():
            first = " ".join(first)
        text = self.language_separator.join([first, *others])
        if key in ATTRIBUTES:
            n = ATTRIBUTES.index(key) + 1
            text = self.style.numbering.format(n=n, chinese=in_chinese(n)) + text
        return text.upper() if self.style.capitals else text

    def heading(self, key):
        return Cell(self.label(key), "heading")

    def item_names(self, item):
        return tuple(item.name[language] for language in self.languages)

    def item(self, item, with_clause=False):
        name = self.language_separator.join(self.item_names(item))
        return Cell(f"{item.clause} {name}" if with_clause else name, "item name")

    def section(self, attribute, inspections):
        is_common = all(
            name in HEADINGS[attribute][language]
            for name, language in zip(self.names(attribute), self.languages, strict=True)
        )
        for inspection in inspections if is_common else []:
            inspection.stated.sections.add(attribute)
        return Cell(self.label(attribute), "section")

    def field(self, inspection, key):
        if key in ("date", "next_date", "made_on"):
            return self.date(inspection, key)
        if key == "findings":
            return self.findings(inspection)
        if key == "count":
            return number(len(inspection.defects), "extra")
        if key == "remark":
            return self.harmless(inspection, self.say("remark") if self.chance(0.3) else "")
        if key == "action":
            return self.harmless(inspection, self.say("action") if inspection.defects else "")
        text = inspection.fields[key]
        if key not in JUDGED_FIELDS:
            return Cell(text, "extra")
        inspection.stated.fields[key] = text
        # A spreadsheet makes a number of what looks like one, and a format keeps its leading zeros in sight.
        if text.isdigit() and len(text) <= 10:
            return Cell(text, "identity", stored=int(text), number_format="0" * len(text) if text[0] == "0" else "")
        return Cell(text, "verdict" if key == "verdict" else "identity")

    def date(self, inspection, key):
        date, spelling = inspection.date, self.style.date_spelling
        if key != "date":
            made = datetime.date(2000 + int(inspection.fields["serial"][:2]), 6, 1)
            date = made if key == "made_on" else date.replace(year=date.year + 2)
            spelling = "{y}-{m:02}-{d:02}" if self.style.omits_year else spelling
        stored = date if self.style.date_format else None
        return Cell(spell(date, spelling), "identity" if key == "date" else "extra", stored, self.style.date_format)

    def harmless(self, inspection, text, role="remark"):
        inspection.stated.harmless.add(text)
        return Cell(text, role)

    def defect(self, inspection, item):
        inspection.stated.phrases.add(inspection.defects[item])
        return Cell(inspection.defects[item], "findings")

    def findings(self, inspection):
        if not inspection.defects:
            return self.harmless(inspection, self.style.no_findings, "findings")
        pattern, separator = self.style.list_pattern
        texts = [self.defect(inspection, item).text for item in inspection.defects]
        return Cell(separator.join(pattern.format(n=n, text=text) for n, text in enumerate(texts, 1)), "findings")

    def item_remark(self, inspection, item):
        if item in inspection.defects:
            return self.defect(inspection, item)
        is_remarked = inspection.states[item] == "P" and self.chance(0.1)
        return self.harmless(inspection, self.say("item_remark") if is_remarked else "")

    def note_state(self, inspection, subject):
        """Returns the state of an item or an attribute, which the caller must write down."""
        if subject in ATTRIBUTES:
            mark = Mark(self.names(subject), subject, inspection.state_of(subject), whole=True)
        else:
            phrase = inspection.defects.get(subject, "")
            mark = Mark(self.item_names(subject), subject.attribute, inspection.states[subject], False, phrase)
        inspection.stated.marks.append(mark)
        return mark.state

    def mark(self, inspection, subject):
        self.used_marks = True
        cell = self.result(self.note_state(inspection, subject))
        cell.states = (inspection, inspection.stated.marks[-1])
        return cell

    def result(self, state):
        text = getattr(self.style.marks, state)
        if state in "PF" and self.style.symbol_font:
            font, *letters = self.style.symbol_font
            return Cell(text, "result", letters["PF".index(state)], font=font)
        if state in "PF" and self.style.mark_format:
            number_format, *values = self.style.mark_format
            return Cell(text, "result", values["PF".index(state)], number_format)
        return number(int(text), "result") if text.isdigit() else Cell(text, "result")

    def boxes(self, words, ticked, role):
        full, empty = ("☑", "□" if self.style.language == "zh" else "☐") if can_show(self.style.format, "☑") else "■□"
        space = "" if self.style.language == "zh" else " "
        return Cell("  ".join((full if word == ticked else empty) + space + word for word in words), role)

    def legend(self):
        marks, words = self.style.marks[:4], self.style.state_words[:4]
        if self.style.language == "zh":
            parts = (f"“{m}”表示{word}" if m else f"空白表示{word}" for m, word in zip(marks, words, strict=True))
            return f"注：{'，'.join(parts)}。"
        return "Key: " + ", ".join(f"{m or 'blank'} = {word}" for m, word in zip(marks, words, strict=True))
