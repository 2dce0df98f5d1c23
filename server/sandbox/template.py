"""Checking an edit against its invitation's template, and filling in the constants."""

import re
from collections.abc import Callable
from copy import deepcopy
from typing import Any

from server.sandbox.platform import Json, Platform, invalid

_ABSENT: Any = object()
_REFERENCE = re.compile(r"\$\{(\d+)/([\w/]+)\}")
_DISPLAY_ONLY = {"order", "description", "input", "markdown", "default"}
_VALIDATORS = {"const", "enum", "items", "regex", "range", "withInvitation", "withForum"}
_BOUNDS = {"minLength", "maxLength", "minimum", "maximum"}
_PARAM_KEYS = _DISPLAY_ONLY | _VALIDATORS | _BOUNDS | {"type", "optional", "deletable"}
_TYPES: dict[str, tuple[type, ...]] = {
    **dict.fromkeys(("string", "file", "profile", "group", "note"), (str,)),
    "integer": (int,),
    "date": (int,),
    "float": (int, float),
    "boolean": (bool,),
}


def check_template(template: Any, path: tuple[str, ...] = ()) -> None:
    """Refuse an invitation whose template the platform would not accept."""
    if not isinstance(template, dict):
        return
    if path[-2:-1] == ("content",) and not re.fullmatch(r"[\w-]{1,80}", path[-1], re.ASCII):
        raise invalid(f"{path[-1]} is not a valid field name")
    if "param" not in template:
        for key, value in template.items():
            check_template(value, (*path, key))
        return
    param, name = template["param"], "/".join(path)
    if unknown := param.keys() - _PARAM_KEYS:
        raise invalid(f"The property {name}/param/{min(unknown)} must NOT be present")
    if len(param.keys() & _VALIDATORS) > 1:
        raise invalid(f"{name}/param must have at most one validator")
    if path[-1] == "value" and param.get("type", "").removesuffix("[]") not in _TYPES:
        raise invalid(f"{name}/param must have a valid type")


def complete_edit(platform: Platform, template: Json, posted: Json) -> Json:
    edit: Json = _fill(platform, template, posted, "edit")
    resolved: Json = _resolve(edit, [])
    return resolved


def _fill(platform: Platform, template: Any, given: Any, name: str) -> Any:
    if not isinstance(template, dict):
        if given is not _ABSENT and given != template and "${" not in str(template):
            raise invalid(f"{name} must be equal to constant")
        return deepcopy(template)
    if "param" in template:
        return _checked(platform, template["param"], given, name)
    given = {} if given is _ABSENT else given
    if not isinstance(given, dict):
        raise invalid(f"{name} must be object")
    keys = template.keys() - _DISPLAY_ONLY if "value" in template else template.keys()
    if unknown := given.keys() - keys:
        raise invalid(f"The property {min(unknown)} must NOT be present")
    filled = {
        key: _fill(platform, template[key], given.get(key, _ABSENT), _label(name, key))
        for key in template
        if key in keys
    }
    if filled.get("value") is _ABSENT:
        return _ABSENT
    return {key: value for key, value in filled.items() if value is not _ABSENT}


def _label(parent: str, key: str) -> str:
    return f"{parent} value" if key == "value" else key


def _checked(platform: Platform, param: Json, given: Any, name: str) -> Any:
    if given is _ABSENT:
        if "const" in param or param.get("optional") or param.get("deletable"):
            return param.get("const", _ABSENT)
        raise invalid(f"{name} is required")
    if given == {"delete": True}:
        if not param.get("deletable"):
            raise invalid(f"{name} cannot be deleted")
        return given
    kind = param.get("type", "")
    if kind and kind.endswith("[]") != isinstance(given, list):
        raise invalid(f"{name} must be {kind}")
    for item in given if isinstance(given, list) else [given]:
        if kind and type(item) not in _TYPES[kind.removesuffix("[]")]:
            raise invalid(f"{name} must be {kind}")
        for rule in param.keys() & (_VALIDATORS | _BOUNDS):
            if problem := _violation(platform, rule, param[rule], item):
                raise invalid(f"{name} {problem}")
    return given


def _violation(platform: Platform, rule: str, limit: Any, item: Any) -> str | None:
    note = platform.notes.get(str(item), {})
    number = type(item) in (int, float)
    length = len(str(item).encode("utf-16-le", "surrogatepass")) // 2
    checks: dict[str, Callable[[], bool]] = {
        "const": lambda: item == limit,
        "enum": lambda: item in [o["value"] if isinstance(o, dict) else o for o in limit],
        "items": lambda: item in [option["value"] for option in limit],
        "regex": lambda: bool(re.search(limit, str(item))),
        "range": lambda: number and limit[0] <= item <= limit[1],
        "minimum": lambda: number and item >= limit,
        "maximum": lambda: number and item <= limit,
        "minLength": lambda: length >= limit,
        "maxLength": lambda: length <= limit,
        "withInvitation": lambda: limit in note.get("invitations", ()),
        "withForum": lambda: note.get("forum") == limit,
    }
    if checks[rule]():
        return None
    if rule in ("enum", "items"):
        return f"must be equal to one of the allowed values: {limit}"
    return f'must match pattern "{limit}"' if rule == "regex" else f"must satisfy {rule} {limit}"


def _resolve(value: Any, ancestors: list[Any]) -> Any:
    """Expand `${k/path}`, in posted text too, since the platform is not known to spare it."""
    if isinstance(value, dict):
        return {key: _resolve(item, [*ancestors, value]) for key, item in value.items()}
    if isinstance(value, list):
        items = (_resolve(item, [*ancestors, value]) for item in value)
        return [one for item in items for one in (item if isinstance(item, list) else [item])]
    if not isinstance(value, str) or "${" not in value:
        return value
    if whole := _REFERENCE.fullmatch(value):
        return _follow(whole, ancestors)
    text = _REFERENCE.sub(lambda reference: str(_follow(reference, ancestors)), value)
    if "${" in text:
        raise invalid("A ${...} reference could not be resolved")
    return text


def _follow(reference: re.Match[str], ancestors: list[Any]) -> Any:
    try:
        trail = ancestors[: len(ancestors) - int(reference[1]) + 1]
        *steps, last = reference[2].split("/")
        for step in steps:
            trail.append(trail[-1][step])
        return _resolve(trail[-1][last], trail)
    except (LookupError, TypeError, RecursionError):
        raise invalid(f"{reference[0]} could not be resolved") from None
