from django.contrib import messages
from django.http import Http404, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from inspections.language.attributes import ATTRIBUTE_NAMES, ATTRIBUTES, State
from inspections.models import Inspection, RecordsState, verdict_name
from inspections.records.describing import name_defects
from mining.preprocessing import presenting
from mining.preprocessing.faults import NO_FAULT, NOT_APPLICABLE
from mining.preprocessing.forms import OptionsForm
from mining.preprocessing.models import BooleanRow, CategoricalRow, Dataset
from mining.preprocessing.options import Options
from mining.preprocessing.removal import delete_dataset
from mining.preprocessing.steps import Step
from mining.preprocessing.tasks import start_preprocessing
from qizhongjixie.accounts.access import SignedInRequest, needs
from qizhongjixie.accounts.roles import Ability
from qizhongjixie.files.exports import table_response
from qizhongjixie.pages.paging import key_page, numbered_page

IDENTITY = ("report_no", "equipment_code", "date")


@needs(Ability.READ)
def dataset_list(request: SignedInRequest) -> HttpResponse:
    page = key_page(request, Dataset.objects.visible_to(request.user), "-used_at")
    return render(request, "preprocessing/list.html", {"page": page, "records": RecordsState.now()})


@needs(Ability.ANALYSE)
def new_dataset(request: SignedInRequest, pk: int | None = None) -> HttpResponse:
    """The parameters, starting from the defaults or from those of dataset `pk`."""
    start = Dataset.objects.open_for(request.user, pk).settings if pk else Options()
    form = OptionsForm(request.POST if request.method == "POST" else None, start)
    if form.is_valid():
        return redirect(start_preprocessing(form.options(), request.user))
    return render(request, "preprocessing/new.html", {"form": form, "records": RecordsState.now()})


@needs(Ability.ANALYSE)
@require_POST
def rerun(request: SignedInRequest, pk: int) -> HttpResponse:
    return redirect(start_preprocessing(Dataset.objects.open_for(request.user, pk).settings_for_latest, request.user))


@needs(Ability.CONFIGURE)
@require_POST
def delete(request: SignedInRequest, pk: int) -> HttpResponse:
    delete_dataset(Dataset.objects.open_for(request.user, pk), request.user)
    messages.success(request, _("The dataset and its runs were deleted. The inspections are still there."))
    return redirect("preprocessing:list")


@needs(Ability.READ)
def dataset_detail(request: SignedInRequest, pk: int) -> HttpResponse:
    dataset = Dataset.objects.open_for(request.user, pk)
    kept = {key: name for key, name in ATTRIBUTE_NAMES.items() if key not in dataset.settings.attributes_left_out}
    counts = [(key, name, dataset.defective[key], dataset.tested[key]) for key, name in kept.items()]
    context = {
        "dataset": dataset,
        "attributes": [
            (*each, failed, tested, failed / tested if tested else None) for *each, failed, tested in counts
        ],
        "verdicts": [(verdict, verdict_name(verdict), count) for verdict, count in dataset.verdicts[:20]],
        "without_verdict": dataset.inspections - sum(count for _verdict, count in dataset.verdicts),
        "steps": [(step, dataset.steps[step]) for step in Step if dataset.steps.get(step)],
        "parameters": presenting.settings_of(dataset.settings),
    }
    return render(request, "preprocessing/detail.html", context)


@needs(Ability.READ)
def step_rows(request: SignedInRequest, pk: int, step: str) -> HttpResponse:
    from qizhongjixie.files.arrays import load_arrays

    dataset = Dataset.objects.open_for(request.user, pk)
    if step not in dataset.steps:
        raise Http404
    [ids] = load_arrays(dataset.arrays.name, [f"step_{step}"]).values()
    page = numbered_page(request, ids)
    inspections = list(Inspection.objects.filter(pk__in=[*map(int, page)]).with_defects().order_by("date", "pk"))
    name_defects(inspections)
    context = {"dataset": dataset, "step": Step(step), "page": page, "inspections": inspections}
    return render(request, "preprocessing/step.html", context)


@needs(Ability.READ)
def boolean_table(request: SignedInRequest, pk: int) -> HttpResponseBase:
    dataset = Dataset.objects.open_for(request.user, pk)
    if kind := request.GET.get("format"):
        rows = (
            [*row[:-1], *(_having(row[-1], state) for state in (State.NOT_APPLICABLE, State.NOT_TESTED))]
            for row in presenting.boolean_rows(dataset, ["id", *IDENTITY])
        )
        headings = [*IDENTITY, *ATTRIBUTES, "not_applicable", "not_tested"]
        table = presenting.with_groups(dataset, request.user, headings, rows)
        return table_response(f"boolean-{pk}", kind, *table, old=dataset.old)
    page = key_page(
        request, BooleanRow.objects.filter(dataset=dataset).prefetch_related("inspection"), "pk", dataset.inspections
    )
    context = {"dataset": dataset, "page": page, "attributes": ATTRIBUTE_NAMES.values()}
    return render(request, "preprocessing/boolean.html", context)


def _having(states: str, wanted: State) -> str:
    return " ".join(key for key, state in zip(ATTRIBUTES, states, strict=True) if state == wanted)


@needs(Ability.READ)
def categorical_table(request: SignedInRequest, pk: int) -> HttpResponseBase:
    dataset = Dataset.objects.open_for(request.user, pk)
    if kind := request.GET.get("format"):
        rows, headings = presenting.categorical_rows(dataset, ["id", *IDENTITY]), [*IDENTITY, *ATTRIBUTES, "verdict"]
        table = presenting.with_groups(dataset, request.user, headings, rows)
        return table_response(f"categorical-{pk}", kind, *table, old=dataset.old)
    stored = CategoricalRow.objects.filter(dataset=dataset).prefetch_related("inspection")
    page = key_page(request, stored, "pk", dataset.classified)
    names = presenting.fault_names(dataset, (getattr(row, key) for row in page for key in ATTRIBUTES))
    urls = {item.key: dataset.item_url(item.found()) for item in dataset.items.filter(key__in=[*filter(None, names)])}
    for row in page:
        row.verdict_name = verdict_name(row.verdict)
        values = [getattr(row, key) for key in ATTRIBUTES]
        row.cells = [(names[value], value not in {None, NO_FAULT, NOT_APPLICABLE}, urls.get(value)) for value in values]
    context = {"dataset": dataset, "page": page, "attributes": ATTRIBUTE_NAMES.values()}
    return render(request, "preprocessing/categorical.html", context)
