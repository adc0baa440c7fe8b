"""The relations by name: one for each module in this folder, and the custom checks that packages add."""

import pkgutil
from collections.abc import Mapping
from functools import cache
from importlib import import_module

from auditor import relations
from auditor.relations.custom import CustomRelation, custom_relations
from auditor.relations.relation import Relation

__all__ = ["ambiguities", "built_in_relations", "custom_relations", "find_relation", "relation_named"]


@cache
def built_in_relations() -> Mapping[str, Relation]:
    modules = (import_module(each.name) for each in pkgutil.iter_modules(relations.__path__, f"{relations.__name__}."))
    return {module.RELATION.name: module.RELATION for module in modules if hasattr(module, "RELATION")}


@cache
def relation_named(name: str) -> Relation:
    """For a name that a rule has vouched for. A custom check is loaded when it is first asked."""
    return built_in_relations().get(name) or CustomRelation(name)


def find_relation(name: str | None) -> Relation | None:
    """For a name that may be anything, such as a fact's field."""
    return relation_named(name) if name and (name in built_in_relations() or name in custom_relations()) else None


@cache
def ambiguities() -> Mapping[str, str]:
    """Every ambiguous case that a rule's options can settle."""
    return {reason: phrase for each in built_in_relations().values() for reason, phrase in each.ambiguities.items()}
