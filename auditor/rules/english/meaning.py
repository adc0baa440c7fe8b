"""From a sentence's statements to one check. Words that were not understood become a check that cannot be made.

The three-valued logic then gives a verdict exactly where those words cannot change it: "raises X if ..." is false when
it never raises X, and otherwise unverifiable.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import product

from auditor.core.observations import Reason
from auditor.languages.suffixes import analyser_of
from auditor.relations import defines, has_modifier, has_parameter, serves, uses
from auditor.rules import plan
from auditor.rules.english.actions import is_a_purpose
from auditor.rules.english.names import Name, is_standard_module
from auditor.rules.english.phrases import ANY_VERB, Hole, wordings
from auditor.rules.english.sentences import Bearing, Sentence, Statement
from auditor.rules.english.slots import SLOTS
from auditor.rules.english.verbs import Tense
from auditor.rules.english.words import KIND_OF_NOUN, MODIFIERS, spell
from auditor.rules.plan import ALL, ANY, NOT, Check, Clause

# From a rule's name and its captures to its check.
Build = Callable[[str, dict[str, str]], Check]


def variables_of(phrase: str) -> set[str]:
    """Raises ValueError for a mistake in it."""
    holes = {part.name for each in wordings(phrase) for part in each.parts if isinstance(part, Hole)}
    chosen = {name for each in wordings(phrase) for name in each.captures}
    return {"scope"} | chosen | {name + part for name in holes for part in ("", "_name", "_place", "_kind")}


def understand(
    sentence: Sentence, build: Build, can_narrow: Callable[[str], bool], stated_subject: str | None
) -> tuple[Check, tuple[Clause, ...]]:
    """`can_narrow` says of a rule whether its claim, under any condition, implies its check."""
    rest = spell(sentence.rest).lstrip(",;. ")
    checks, clauses = [], []
    for statement in sentence.statements:
        # A condition at the end may govern every statement before it.
        is_narrowed = bool(rest) and sentence.bearing is Bearing.NARROWS and can_narrow(statement.rule)
        parts = list(_parts(statement, build, stated_subject, is_cut_short=bool(rest) and not is_narrowed))
        if is_narrowed or not rest or sentence.bearing is Bearing.ADDS:
            conditions = [*statement.unread, *([rest] if is_narrowed else [])]
            served = [_serving(part, rest) for part in parts] if is_narrowed and is_a_purpose(sentence.rest) else []
            if served and all(new != old for new, old in zip(served, parts, strict=True)):
                checks.append(_inflect(statement, served, statement.unread))
            else:
                checks.append(_inflect(statement, parts, conditions))
        else:
            checks.append(_unchecked([rest]))
        clauses.append(Clause(statement.words, _inflect(statement, parts, ())))
        # A verb of the sentence's own is only held to fit the code.
        doings = [
            each.names[0].text for hole, each in statement.match.filled.items() if hole.type in (ANY_VERB, "topic")
        ]
        clauses += [Clause(each, None) for each in (*statement.unread, *doings)]
    if rest:
        clauses.append(Clause(rest, None))
        checks += [_unchecked([rest])] if sentence.bearing is Bearing.ADDS else []
    return _joined(ALL, checks), tuple(clauses) if len(clauses) > 1 else ()


def _serving(check: Check, purpose: str) -> Check:
    """What a thing is used for may be borne out by the code around its use."""
    if check.op == serves.RELATION.name:
        return Check(ALL, parts=(check, check._replace(value=f"{check.value.partition(': ')[0]}: {purpose}")))
    if check.op == uses.RELATION.name:
        return Check(ALL, parts=(check, check._replace(op=serves.RELATION.name, value=f"{check.value}: {purpose}")))
    return check._replace(parts=(_serving(check.parts[0], purpose), *check.parts[1:])) if check.op == ANY else check


def _parts(statement: Statement, build: Build, stated_subject: str | None, is_cut_short: bool) -> Iterator[Check]:
    """One check for each name of a list."""
    filled = statement.match.filled
    for names in product(*(each.names for each in filled.values())):
        chosen = dict(zip(filled, names, strict=True))
        captures = {**statement.wording.captures, **_captures(chosen, stated_subject)}
        check = build(statement.rule, captures)
        # In passing, people call any function a method.
        loosened = {name: "" for name, kind in captures.items() if name.endswith("_kind") and kind == "method"}
        if loosened and (loose := build(statement.rule, captures | loosened)) != check:
            other_kind = plan.stuck(Reason.PARTLY_UNDERSTOOD, "it is there, but is not shown to be a method")
            check = Check(ANY, parts=(check, Check(ALL, parts=(loose, other_kind))))
        if statement.modifiers:
            check = Check(ALL, parts=(check, *_modifiers(statement, check)))
        check = _from_prose(check, chosen)
        subject = captures.get("subject") or stated_subject or ""
        doubtful = (
            name
            for hole, name in chosen.items()
            if _is_doubtful(statement, hole, name, is_cut_short)
            and not (
                hole.type in ("name", "package", "tool") and not is_cut_short and _is_standard_module(name, subject)
            )
        )
        if name := next(doubtful, None):
            why = f"nothing bears it out under that name, but '{name.text}' may be meant in another sense"
            check = Check(ANY, parts=(check, plan.stuck(Reason.NOT_A_NAME, why)))
        yield check


def _modifiers(statement: Statement, check: Check) -> Iterator[Check]:
    """ "Has a static method `f`" also says something of the definition that its check looks for."""
    if check.op == has_parameter.RELATION.name:
        yield from (check._replace(options={**check.options, "kind": word}) for word in statement.modifiers)
        return
    defining = next((each for each in check.leaves() if each.op == defines.RELATION.name), None)
    for word in statement.modifiers:
        if defining is None:
            yield _unchecked([word])
            continue
        place = defining.subject or "."
        is_a_file = Name(place, True).is_path and "::" not in place
        subject = defining.value if place == "." else f"{place}{'::' if is_a_file else '.'}{defining.value}"
        yield Check(has_modifier.RELATION.name, MODIFIERS[word], subject, {})


def _is_doubtful(statement: Statement, hole: Hole, name: Name, is_cut_short: bool) -> bool:
    """A plain word may be no name in "is used by default", nor the first one in "uses read and write locks"."""
    follows_the_verb = statement.match.filled[hole].end > statement.match.verb.end
    may_be_prose = name.is_plain_word and not name.noun and follows_the_verb
    # "The parent module's `f`" describes its owner, and does not name it.
    if name.owner and name.owner.is_prose and name.owner.article:
        return True
    return SLOTS[hole.type].is_doubtful(name) or (may_be_prose and (is_cut_short or hole.name == "subject"))


def _is_standard_module(name: Name, subject: str) -> bool:
    """In a Python file, "uses threading" names a module. Where the language is not known, only its exact name does."""
    if language := analyser_of(subject.partition("::")[0]):
        return name.text.lower() in language.standard_modules
    return is_standard_module(name.text)


def _captures(chosen: Mapping[Hole, Name], stated_subject: str | None) -> dict[str, str]:
    stated = (stated_subject or "").replace("\\", "/")
    captures = dict.fromkeys(("subject", "scope"), stated or ".")
    for hole, name in chosen.items():
        is_literal = SLOTS[hole.type].is_verbatim
        # "The service" is the row's subject, if it has one.
        whole = name.text if is_literal else stated if stated and name.text == "." and name.noun else name.whole
        place, _, symbol = whole.partition("::") if name.place or name.is_path else (".", "", whole)
        captures |= {
            # The row's own field may spell out a path that the sentence shortens.
            hole.name: stated if hole.name == "subject" and stated.endswith(f"/{whole}") else whole,
            f"{hole.name}_name": (symbol or whole) if is_literal else (symbol or whole).replace("::", "."),
            f"{hole.name}_place": place,
            f"{hole.name}_kind": KIND_OF_NOUN.get(name.noun, ""),
        }
    return captures


def _from_prose(check: Check, chosen: Mapping[Hole, Name]) -> Check:
    """Tell each relation how loosely the sentence spoke."""
    if check.parts or check.relation is None:
        return check._replace(parts=tuple(_from_prose(part, chosen) for part in check.parts))
    options: dict[str, object] = {**check.options, "abbreviated": True}
    for hole, name in chosen.items():
        if name.spelling in check.value and (hole.name != "subject" or check.value in (name.dotted, name.whole)):
            options |= {} if name.is_quoted else {"unquoted": True}
            options |= {"line": name.line} if name.line and check.is_about_a_path else {}
    return check._replace(options=options)


def _inflect(statement: Statement, parts: Sequence[Check], conditions: Sequence[str]) -> Check:
    tense, filled = statement.match.verb.tense, statement.match.filled.values()
    joint = ANY if any(each.joint == "or" for each in filled) else ALL
    timed = [plan.ever(part) if tense is Tense.PAST else part for part in parts]
    narrowed = [Check(ALL, parts=(part, _unchecked(conditions))) if conditions else part for part in timed]
    if not statement.is_negated:
        return _joined(joint, narrowed)
    denied = [Check(NOT, parts=(part,)) for part in narrowed]
    if tense is Tense.NO_LONGER:
        never = plan.stuck(Reason.PARTLY_UNDERSTOOD, "it does not hold now, but no commit shows that it once did")
        denied += [Check(ANY, parts=(plan.ever(part), never)) for part in parts]
    return _joined(ALL, denied)


def _unchecked(words: Sequence[str]) -> Check:
    return plan.stuck(Reason.PARTLY_UNDERSTOOD, f"no check covers {' or '.join(map(repr, words))}")


def _joined(op: str, parts: Sequence[Check]) -> Check:
    return parts[0] if len(parts) == 1 else Check(op, parts=tuple(parts))
