"""Draws every form with Bootstrap's classes, so that no form needs to name them."""

from typing import Any

from django import forms
from django.forms.renderers import TemplatesSetting


class DateInput(forms.DateInput):
    input_type = "date"


class BootstrapField(forms.BoundField):
    @property
    def is_checkbox(self) -> bool:
        return isinstance(self.field.widget, forms.CheckboxInput)

    def build_widget_attrs(self, attrs: dict[str, Any], widget: forms.Widget | None = None) -> dict[str, Any]:
        widget = widget or self.field.widget
        if isinstance(widget, forms.RadioSelect):
            css = "choices"
        elif self.is_checkbox:
            css = "form-check-input"
        else:
            css = "form-select" if isinstance(widget, forms.Select) else "form-control"
        classes = [css, widget.attrs.get("class"), "is-invalid" if self.errors else None]
        return super().build_widget_attrs(attrs, widget) | {"class": " ".join(filter(None, classes))}


class BootstrapRenderer(TemplatesSetting):
    form_template_name = "forms/form.html"
    field_template_name = "forms/field.html"
    bound_field_class = BootstrapField
