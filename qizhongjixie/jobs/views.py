from django.core.exceptions import PermissionDenied
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.views.decorators.http import require_POST

from qizhongjixie.accounts.access import SignedInRequest, needs
from qizhongjixie.accounts.roles import Ability
from qizhongjixie.jobs.models import Job, Status
from qizhongjixie.pages.paging import key_page

PATIENCE_SECONDS = 30


@needs(Ability.READ)
def job_list(request: SignedInRequest) -> HttpResponse:
    return render(request, "jobs/list.html", {"page": key_page(request, Job.objects.select_related("user"))})


@needs(Ability.READ)
def job_detail(request: SignedInRequest, pk: int) -> HttpResponse:
    """A progress bar that polls this address, and leads on to the result."""
    job = get_object_or_404(Job, pk=pk)
    polling = "HX-Request" in request.headers
    if job.status == Status.DONE and job.result_url:
        return HttpResponse(headers={"HX-Redirect": job.result_url}) if polling else redirect(job.result_url)
    waited = (timezone.now() - job.created_at).total_seconds()
    context = {
        "job": job,
        "live": job.live,
        "may_cancel": request.user.can_change(job.user_id),
        "overdue": job.status == Status.QUEUED and not job.is_unhurried and waited > PATIENCE_SECONDS,
    }
    return render(request, "jobs/_progress.html" if polling else "jobs/detail.html", context)


@needs(Ability.READ)
@require_POST
def cancel_job(request: SignedInRequest, pk: int) -> HttpResponse:
    job = get_object_or_404(Job, pk=pk)
    if not request.user.can_change(job.user_id):
        raise PermissionDenied
    job.cancel()
    return redirect(job)
