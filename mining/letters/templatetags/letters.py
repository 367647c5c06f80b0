from typing import Any

from django import template

from mining.fleet.defects.closing import default_confirmation
from mining.fleet.forms import ClosureForm

register = template.Library()


@register.inclusion_tag("letters/_closing_form.html", takes_context=True)
def closing_form(context: template.Context) -> dict[str, Any]:
    """The form that the ticks of letters/_tick.html belong to."""
    form = ClosureForm(initial=default_confirmation(context["user"])._asdict())
    return {"form": form, "can": context["can"], "csrf_token": context.get("csrf_token")}
