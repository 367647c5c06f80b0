from typing import Any

from django import template

from mining.analysis.current import current_analysis
from mining.analysis.models import AnalysisState
from mining.associations.models import AssociationRun
from mining.preprocessing.models import Dataset
from mining.trees.models import TreeRun

register = template.Library()
PARTS = {Dataset: "dataset", AssociationRun: "rules", TreeRun: "tree"}


@register.inclusion_tag("analysis/_standing.html", takes_context=True)
def standing_of(context: template.Context, made: Dataset | AssociationRun | TreeRun) -> dict[str, Any]:
    """The notice that a dataset, run or tree is automatic, and whether it is current. Empty for a user's own."""
    dataset = made if isinstance(made, Dataset) else made.dataset
    if made.user_id or not (dataset and dataset.automatic):
        return {}
    part = PARTS[type(made)]
    if getattr(AnalysisState.now(), f"{part}_id") != made.pk:
        return {"part": part, "is_superseded": True}
    return {"part": part, "analysis": current_analysis(), "csrf_token": context.get("csrf_token")}
