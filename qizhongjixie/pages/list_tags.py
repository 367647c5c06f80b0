"""The markup that all lists share, as tags that every template has. The markup itself is in templates/partials/.

{% if page %}
  {% table %}{% column _("Crane") sort="code" %}{% column _("Defects") "number" %}{% rows %}
    {% for crane in page %}<tr>…</tr>{% endfor %}
  {% endtable %}
  {% include "partials/pager.html" %}
{% else %}
  {% empty_state "search" _("No cranes yet") %}<p>…</p>{% endempty_state %}
{% endif %}
"""

from typing import Any

from django.template import Context, Library, Node, NodeList
from django.template.base import FilterExpression, Parser, Token, token_kwargs
from django.template.loader import render_to_string

register = Library()


class TableNode(Node):
    """`css` adds classes to the table, and `grid=True` keeps it from turning into cards on a phone.

    It stands in a panel of its own, unless `frame` gives other classes for the box around it, or "" for no box.
    """

    child_nodelists = ("columns", "rows")

    def __init__(self, parser: Parser, token: Token) -> None:
        self.options: dict[str, FilterExpression] = token_kwargs(token.split_contents()[1:], parser)
        self.columns: NodeList = parser.parse(["rows"])
        parser.delete_first_token()
        self.rows: NodeList = parser.parse(["endtable"])
        parser.delete_first_token()

    def render(self, context: Context) -> str:
        options = {"frame": "panel table-panel"} | {name: each.resolve(context) for name, each in self.options.items()}
        parts = {"columns": self.columns.render(context), "rows": self.rows.render(context)}
        return render_to_string("partials/table.html", options | parts)


register.tag("table", TableNode)


@register.inclusion_tag("partials/column.html", takes_context=True)
def column(context: Context, label: str, css: str = "", sort: str = "") -> dict[str, Any]:
    """A heading. With `sort` it is a link that sorts by that field, and the context's `order` is the present sort."""
    return {"label": label, "css": css, "rising": sort, "falling": f"-{sort}", "order": context.get("order")}


@register.simple_block_tag
def empty_state(content: str, icon: str, title: str = "") -> str:
    """What stands in place of a list with no rows. `icon` is a name from Bootstrap Icons."""
    return render_to_string("partials/empty_state.html", {"icon": icon, "title": title, "content": content})
