from typing import Any

from django import forms
from django.db.models import F, QuerySet
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from mining.preprocessing.faults import NO_FAULT, NOT_APPLICABLE
from mining.preprocessing.options import Level
from mining.trees.models import CLEAN, FOUND, LEAST_CASES, Algorithm, DecisionRule, mention
from mining.trees.prediction import OTHER_FAULT, questions
from mining.trees.records import Difference
from mining.trees.verdict_words import VerdictVocabulary

NOT_TESTED = "(not tested)"


class TrainingForm(forms.Form):
    level = forms.ChoiceField(label=_("What the tree may ask about"), choices=Level.choices, widget=forms.RadioSelect)
    algorithm = forms.ChoiceField(
        label=_("Which tree to keep"),
        choices=[
            (Algorithm.TUNED, _("Tuned tree (recommended): the smallest that does as well as the best")),
            (Algorithm.KC45, _("K_C4.5: the brake paper's method, with standard pruning")),
            (Algorithm.C45, _("C4.5: the classic method, with standard pruning")),
        ],
        initial=Algorithm.TUNED,
        widget=forms.RadioSelect,
        help_text=_("All three are trained and compared, whichever you keep."),
    )


class RuleFilter(forms.Form):
    verdict = forms.ChoiceField(label=_("Verdict"), required=False)
    defect = forms.ChoiceField(label=_("With this defect"), required=False)
    min_percent = forms.IntegerField(label=_("Holds in at least (%)"), required=False, min_value=0, max_value=100)
    thin = forms.BooleanField(label=_("Also rules with too few inspections"), required=False)

    def __init__(self, data: Any, vocabulary: VerdictVocabulary) -> None:
        super().__init__(data)
        self.run = vocabulary.run
        defects = [{"attribute": column, "category": value} for column, value in self.run.inputs["defects"]]
        choices = {
            "verdict": [(label, outcome.name) for label, outcome in vocabulary.outcomes.items()],
            "defect": sorted(((mention(each), vocabulary.phrase(each)) for each in defects), key=lambda pair: pair[1]),
        }
        for name, options in choices.items():
            self.fields[name].choices = [("", gettext("Any")), *options]  # type: ignore[attr-defined]

    def matching(self) -> QuerySet[DecisionRule]:
        """The rules that match, however few cases they have. An invalid filter matches nothing."""
        if not self.is_valid():
            return self.run.rules.none()
        rules, wanted = self.run.rules.all(), self.cleaned_data
        if wanted["verdict"]:
            rules = rules.filter(outcome=wanted["verdict"])
        if wanted["defect"]:
            rules = rules.filter(mentions__contains=wanted["defect"])
        if wanted["min_percent"]:
            # In whole numbers, so that 7 of 25 reaches 28%.
            rules = rules.alias(spare=F("correct") * 100 - F("cases") * wanted["min_percent"]).filter(spare__gte=0)
        return rules

    def shown(self) -> QuerySet[DecisionRule]:
        rules = self.matching()
        return rules if self.cleaned_data.get("thin") else rules.filter(cases__gte=LEAST_CASES)


class DifferenceFilter(forms.Form):
    difference = forms.ChoiceField(
        label=_("Show"),
        required=False,
        choices=[("", _("All")), *(choice for choice in Difference.choices if choice[0] != Difference.OTHER)],
    )


class FindingsForm(forms.Form):
    """One inspection: a fault value for each attribute, or a tick for each item."""

    def __init__(self, data: Any, vocabulary: VerdictVocabulary) -> None:
        super().__init__(data)
        self.vocabulary = vocabulary
        for column, values in questions(vocabulary.run, vocabulary.items).items():
            self.fields[column] = self._field(column, values)

    def _field(self, column: str, values: list[str]) -> forms.Field:
        label, name_of = self.vocabulary.name(column), self.vocabulary.category_name
        if FOUND in values:
            return forms.BooleanField(label=label, required=False)
        faults = [value for value in values if value not in CLEAN]
        choices = [
            *((value, name_of(value)) for value in (NO_FAULT, *faults, OTHER_FAULT, NOT_APPLICABLE)),
            (NOT_TESTED, gettext("Not tested")),
        ]
        return forms.ChoiceField(label=label, choices=choices, required=False)

    def findings(self) -> dict[str, str | None]:
        given = {column: FOUND if value is True else value for column, value in self.cleaned_data.items() if value}
        return {column: None if value == NOT_TESTED else value for column, value in given.items()}
