"""Filters that every page has."""

from typing import Any

from django import template
from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe

from subjsite.jsontext import json_text
from subjsite.wording import counted, listed

register = template.Library()
register.filter(counted)
register.filter(listed)


@register.filter
def score(value: float | None) -> str:
    return "undefined" if value is None else f"{value:.3f}"


@register.filter
def percent(value: float) -> str:
    return f"{value:.0%}"


@register.filter
def interval(ends: list[float] | None) -> str:
    return f"{ends[0]:.3f}–{ends[1]:.3f}" if ends else ""


@register.filter
def plain(value: Any) -> str:
    """A JSON value as a person would write it."""
    if isinstance(value, list):
        return ", ".join(map(plain, value))
    return value if isinstance(value, str) else json_text(value)


@register.filter
def pairs(mapping: dict[str, Any]) -> list[tuple[str, Any]]:
    """For keys that users chose. To a template, `mapping.items` is the value of a key "items", if there is one."""
    return list(mapping.items())


@register.filter
def json_data(value: Any, element_id: str) -> SafeString:
    """Django's json_script, for what only `dump_json` can write. Escaping "<" keeps text from ending the element."""
    escaped = json_text(value).replace("<", "\\u003c")
    return format_html('<script id="{}" type="application/json">{}</script>', element_id, mark_safe(escaped))
