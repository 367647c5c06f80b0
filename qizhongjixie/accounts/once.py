"""Makes a form that is submitted twice, by a double click or a reload, take effect only once."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.db import transaction
from django.http import HttpRequest, HttpResponseRedirect
from django.utils.crypto import salted_hmac

from qizhongjixie.accounts.models import Submission


def once(view: Callable[..., Any]) -> Callable[..., Any]:
    """For a view whose form holds `{% once %}`, and which redirects on success. A repeat is led to the same page."""

    @wraps(view)
    def guarded(request: HttpRequest, *args: Any, **options: Any) -> Any:
        if "once" not in request.POST:
            return view(request, *args, **options)
        # The key includes what was typed, as someone may go back and use the same page for another entry.
        sent = repr((request.user.pk, request.path, sorted(request.POST.lists())))
        with transaction.atomic():
            # On MySQL a duplicate request waits here, at the unique key, until the first has committed.
            submission, is_new = Submission.objects.get_or_create(
                digest=salted_hmac("once", sent, algorithm="sha256").hexdigest()
            )
            if not is_new:
                return HttpResponseRedirect(submission.location)
            response = view(request, *args, **options)
            if isinstance(response, HttpResponseRedirect):
                submission.location = response.url
                submission.save()
            else:
                submission.delete()
        return response

    return guarded
