"""Describes the public Python names, and says where a later description breaks an earlier one."""

import importlib
import inspect

import auditor
from auditor.extend import SourceFile

_POSITIONAL = ("POSITIONAL_ONLY", "POSITIONAL_OR_KEYWORD")
_VARIADIC = ("VAR_POSITIONAL", "VAR_KEYWORD")


def describe_python():
    """Run in the folder that holds the demo. Instances show the attributes that a class alone does not."""
    validation = auditor.validate("audit-demo/facts.json", "audit-demo/repo")
    correction = auditor.correct("audit-demo/facts.json", "audit-demo/repo")
    with_findings = auditor.validate("mine.csv", "audit-demo/repo", expect_fingerprint="0" * 16)
    samples = [validation, correction, auditor.ValidationFailed(validation), SourceFile("a.py", b"")]
    # No module exports the classes of these, but users hold them.
    named = {
        "Validation.facts[0]": type(validation.facts[0]),
        "Validation.findings[0]": type(with_findings.findings[0]),
        "Correction.changes[0]": type(correction.changes[0]),
    }
    for module in map(importlib.import_module, ("auditor", "auditor.extend", "auditor.testing")):
        names = getattr(module, "__all__", None) or [name for name in vars(module) if name.startswith("assert_")]
        named |= {f"{module.__name__}.{name}": getattr(module, name) for name in names}
    return {name: _describe(value, samples) for name, value in named.items()}


def broken_python(was, now):
    if was.get("value") != now.get("value"):
        yield f"the value was {was.get('value')!r}, and is {now.get('value')!r}"
    if lost := set(was.get("bases", ())) - set(now.get("bases", ())):
        yield f"it is no longer a {sorted(lost)}"
    if was.get("fields", []) != now.get("fields", [])[: len(was.get("fields", []))]:
        yield f"the fields no longer start with {was['fields']}"
    if "parameters" in was:
        yield from _broken_call(was["parameters"], now["parameters"]) if "parameters" in now else ["it is not callable"]
    for name, member in was.get("members", {}).items():
        if name not in now.get("members", {}):
            yield f".{name} is gone"
        elif not member and now["members"][name]:
            yield f".{name} became a method"
        else:
            yield from (f".{name}: {fault}" for fault in broken_python(member, now["members"][name]))


def _broken_call(old, new):
    by_name = {each["name"]: each for each in new}
    for position, was in enumerate(old):
        name, now = was["name"], by_name.get(was["name"])
        if was["kind"] in _VARIADIC:
            if was["kind"] not in [each["kind"] for each in new]:
                yield f"*{name} is gone"
        elif now is None:
            yield f"{name} is gone"
        elif now["kind"] not in (was["kind"], "POSITIONAL_OR_KEYWORD"):
            yield f"{name} became {now['kind']}"
        elif was["kind"] in _POSITIONAL and new.index(now) != position:
            yield f"{name} moved"
        elif "default" in was and was["default"] != now.get("default"):
            yield f"the default of {name} was {was['default']}, and is {now.get('default', 'gone')}"
    for now in new:
        if "default" not in now and now["kind"] not in _VARIADIC and now["name"] not in [each["name"] for each in old]:
            yield f"{now['name']} is new and required"


def _describe(value, samples):
    if inspect.isfunction(value):
        return {"parameters": _parameters(value)}
    if not inspect.isclass(value):
        return {"value": value} if isinstance(value, str) else {}
    builtins = [base for base in value.__mro__ if base.__module__ == "builtins"]
    names = {*dir(value), *(name for each in samples if type(each) is value for name in vars(each))}
    own = sorted(name for name in names if name[0] != "_" and not any(hasattr(base, name) for base in builtins))
    described = {
        "bases": [base.__name__ for base in value.__mro__[1:] if base in builtins or base.__name__ in auditor.__all__],
        "fields": list(getattr(value, "_fields", ())),
        "members": {name: _member(getattr(value, name, None)) for name in own},
    }
    if inspect.isfunction(value.__init__) or inspect.isfunction(value.__new__):
        described["parameters"] = _parameters(value)
    return described


def _member(value):
    return {"parameters": _parameters(value)} if inspect.isfunction(value) or inspect.ismethod(value) else {}


def _parameters(function):
    return [
        {"name": each.name, "kind": each.kind.name}
        | ({} if each.default is each.empty else {"default": repr(each.default)})
        for each in inspect.signature(function).parameters.values()
    ]
