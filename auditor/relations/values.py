"""Whether some source equals a claimed value, as a value and through named constants."""

import re
from collections.abc import Sequence

from auditor.core.observations import AMBIGUOUS, FALSE, TRUE, UNVERIFIABLE, Observation, Outcome, Witness
from auditor.languages.declarations import Constant, Kind, Written
from auditor.languages.project import Symbol
from auditor.relations.arithmetic import evaluate
from auditor.relations.declared import Subject
from auditor.relations.inherits import descends_from
from auditor.relations.quantities import Amount, claimed_amount, compare_amounts, is_near
from auditor.subjects.secrets import HIDDEN, is_secret_file

COMPUTED = "computed"
OTHER_TYPE = "other-type"
AMBIGUITIES = {OTHER_TYPE: "the value is alike but of another type, as `1` is to `True` or `[1, 2]`"}
ADVICE = {COMPUTED: "the value is not a literal; check it yourself"}

_MOST_NAMES = 8
_SWITCHES = {"enabled": "true", "disabled": "false"}
_QUOTES = "'\""
_NAME = re.compile(r"[^\W\d]\w*(?:(?:\.|::)[^\W\d]\w*)*")
_WORDS = {"true": Constant(True, True), "false": Constant(False, True)} | dict.fromkeys(
    ("none", "null", "nil"), Constant(None)
)


def compare(subject: Subject, source: Written, claimed: str, name: str = "") -> Observation:
    """`name` is that of the parameter or option, where it is not the subject's own value."""
    claimed, language = claimed.strip(), subject.file.analyser
    actual, names, witnesses = _follow(subject, source)

    def answer(outcome: str, reason: str, detail: str = "") -> Observation:
        if any(is_secret_file(each.path) or HIDDEN in each.text for each in witnesses):
            detail = detail and f"its value is {HIDDEN}"
        return subject.saw(outcome, reason, source.line, detail)._replace(witnesses=witnesses)

    is_name = _NAME.fullmatch(claimed) is not None
    parts = claimed.replace("::", ".").split(".")
    if (source.text and source.text == claimed) or (
        is_name and any(subject.symbols.is_named(it, parts) for it in names)
    ):
        return answer(TRUE, "equal")
    wanted = language.constant(claimed) or _WORDS.get(claimed.lower())
    if claimed in _SWITCHES and not (actual and actual.value == claimed):
        if actual is None or not actual.is_boolean:
            return answer(UNVERIFIABLE, COMPUTED, "its value is neither true nor false")
        wanted = _WORDS[_SWITCHES[claimed]]
    is_a_sum = actual is None or wanted is None
    if is_a_sum and (amount := _amount(subject, source.text, _MOST_NAMES)):
        name = name or subject.definition.name.rpartition(".")[2]
        if same := _same_amount(subject, amount, claimed, name, witnesses):
            shown = f"its value is {' '.join(source.text.split())[:60]}"
            reason = {TRUE: "equal", FALSE: "other-value"}.get(same, COMPUTED)
            return answer(same, reason, "" if same == TRUE else shown)
    if actual is None:
        if source.text and not re.search("['\"]", claimed) and "".join(source.text.split()) == "".join(claimed.split()):
            return answer(TRUE, "equal")
        return answer(UNVERIFIABLE, COMPUTED, f"its value is computed{source.text and ': '}{source.text[:60]}")
    if isinstance(actual.value, str) and actual.value == claimed:
        return answer(TRUE, "equal")
    shown = f"its value is {_shown(actual)}"
    if wanted is None and is_name and (other := _follow(subject, Written(claimed, source.line))[0]) is not None:
        # Another constant that happens to be equal is not the one that the code names.
        is_alike = _equality(actual, other) != FALSE
        return answer(AMBIGUOUS, OTHER_TYPE, shown) if is_alike else answer(FALSE, "other-value", shown)
    if wanted is None:
        # A string may be claimed without its quotes. Several words are more likely a description.
        is_word = isinstance(actual.value, str) and actual.value and not re.search(r"[\s(\[{]", claimed)
        if is_word and claimed.lower() not in str(actual.value).lower():
            return answer(FALSE, "other-value", shown)
        return answer(UNVERIFIABLE, COMPUTED, f"{shown}, and '{claimed}' is not a literal")
    if isinstance(actual.value, Symbol):
        return answer(UNVERIFIABLE, COMPUTED, shown)
    outcome = _equality(actual, wanted)
    if outcome == TRUE:
        return answer(TRUE, "equal")
    return answer(outcome, "other-value" if outcome == FALSE else OTHER_TYPE, shown)


def is_final(subject: Subject, source: Written) -> bool:
    """Whether it is a literal that means itself. Null, -1 or an empty one may stand in for another."""
    actual = _follow(subject, source)[0]
    if actual is None and (amount := _amount(subject, source.text, _MOST_NAMES)):
        return amount.number not in (0, -1)
    if actual is None or isinstance(actual.value, Symbol):
        return False
    return actual.is_boolean or (bool(actual.value) and actual.value != -1)


def is_written_in(claimed: str, text: str) -> bool:
    claimed = _SWITCHES.get(claimed, claimed)
    word = claimed.split()[0] if claimed_amount(claimed.strip()) else claimed.strip().strip(_QUOTES)
    return re.search(rf"(?<![\w.]){re.escape(word)}(?!\w)", text, re.IGNORECASE) is not None


def _amount(subject: Subject, text: str, depth: int) -> Amount | None:
    def value_of(name: str) -> Amount | None:
        meanings = subject.resolve(name) if depth else []
        found = [subject.other(each) for symbol in meanings for each in subject.symbols.definitions(symbol)]
        assigned = found[0].declaration.values or () if len(found) == len(meanings) == 1 else ()
        is_a_number = len(assigned) == 1 and found[0].definition.kind == "variable" and not _is_an_enum_member(found[0])
        return _amount(found[0], assigned[0].text, depth // 2) if is_a_number else None

    return evaluate(text, subject.file.analyser.name, value_of)


def _same_amount(
    subject: Subject, actual: Amount, claimed: str, name: str, witnesses: Sequence[Witness]
) -> Outcome | None:
    """None where the claim gives no amount."""
    language = subject.file.analyser
    wanted = claimed_amount(claimed) or evaluate(claimed, language.name, lambda _: None)
    if wanted is None:
        return None
    if wanted.unit:
        naming = [each for each in subject.file.word_lines(name) if each <= subject.definition.last][:_MOST_NAMES]
        near = [subject.file.lines[line - 1] for line in naming] + [each.text for each in witnesses]
        above = subject.file.lines[max(witnesses[0].line - 2, 0)].strip()
        near += [above] if above.startswith((*language.comment_marks, "/*", "*")) else []
        return compare_amounts(actual, wanted, name, " ".join(near).replace(name, ""), language.name)
    if is_near(actual.number, wanted.number):
        return TRUE
    # A time that is claimed with no unit may be meant in any, and a fraction may be rounded.
    is_rounded = isinstance(actual.number, float) and abs(actual.number - wanted.number) < 0.05 * abs(actual.number)
    return UNVERIFIABLE if actual.unit or is_rounded else FALSE


def _shown(constant: Constant) -> str:
    text = constant.value.name if isinstance(constant.value, Symbol) else repr(constant.value)
    return text if len(text) <= 60 else f"{text[:59]}…"


def _follow(subject: Subject, source: Written) -> tuple[Constant | None, list[Symbol], tuple[Witness, ...]]:
    """The value, the names on the way to it, and their lines."""
    names: list[Symbol] = []
    witnesses = [subject.file.witness(source.line)]
    for _ in range(_MOST_NAMES):
        if (constant := subject.file.analyser.constant(source.text)) is not None:
            return constant, names, tuple(witnesses)
        meanings = subject.resolve(source.text.replace("::", ".")) if _NAME.fullmatch(source.text) else []
        names += meanings
        own = [each for each in meanings if each.path][:1]
        definitions = subject.symbols.definitions(own[0]) if own else []
        # Any further meaning is what an alias leads to, unless the name is also imported from elsewhere.
        if len(definitions) != 1 or (len(meanings) > 1 and not _is_an_alias(subject.other(definitions[0]))):
            break
        subject = subject.other(definitions[0])
        if subject.definition.kind != "variable" or _is_an_enum_member(subject):
            return Constant(subject.symbol), names, tuple(witnesses)
        values = subject.declaration.values or ()
        if len(values) != 1:
            break
        source = values[0]
        witnesses.append(subject.file.witness(source.line))
    return None, names, tuple(witnesses)


def _is_an_alias(subject: Subject) -> bool:
    return any(
        _NAME.fullmatch(each.text) and subject.file.analyser.constant(each.text) is None
        for each in subject.declaration.values or ()
    )


def _is_an_enum_member(member: Subject) -> bool:
    base = member.file.analyser.kind_bases.get(Kind.ENUM)
    owners = member.symbols.in_file(member.file.path, member.definition.name.rpartition(".")[0])
    return any(
        Kind.ENUM in owner.declaration.kinds or (base and descends_from(owner, base.split(".")).outcome == TRUE)
        for owner in map(member.other, owners)
    )


def _equality(actual: Constant, wanted: Constant) -> str:
    if actual == wanted:
        return TRUE
    # `OK = 200, "OK"` is the enum member whose value is 200.
    parts = actual.value if isinstance(actual.value, list | tuple) else ()
    return AMBIGUOUS if _loosely(wanted.value) in map(_loosely, (actual.value, *parts)) else FALSE


def _loosely(value: object) -> object:
    if isinstance(value, list | tuple | set | frozenset):
        return sorted(repr(_loosely(item)) for item in value)
    if isinstance(value, bytes):
        return value.decode("latin-1")
    if isinstance(value, int | float):
        return str(int(value)) if isinstance(value, int) or value.is_integer() else str(value)
    return value
