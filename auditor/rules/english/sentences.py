"""A sentence as statements that phrases match, and the words that none does."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from enum import Enum, auto
from typing import NamedTuple

from auditor.rules.english import words
from auditor.rules.english.names import NameReader, with_titles_joined
from auditor.rules.english.phrases import Hole, Match, Wording, matches, needed_words, signs_of, wordings
from auditor.rules.english.quantities import versions
from auditor.rules.english.verbs import Tense
from auditor.rules.english.words import Token, Tokens, plain_tokens, singular, spell, tokenize, word_at

# Nobody states a fact in more, and a longer claim could be read in very many ways.
_MOST_TOKENS = 80
_MOST_ATTEMPTS = 200
_HERE = [("in", word, noun) for word in ("this", "the") for noun in words.PROJECT_NOUNS]
_IDLE_OPENINGS = (("currently", ","), *((*each, ",") for each in _HERE))
_IDLE_ENDINGS = (("at", "some", "point"), ("in", "the", "past"))
_CONJUNCTIONS = ((",", "and"), (",", "but"), ("and",), ("but",), (";",), (",",))


class Bearing(Enum):
    """What words that were not understood can do to the statement before them."""

    # A condition or purpose: the statement holds in some cases only.
    NARROWS = auto()
    # A statement of their own.
    ADDS = auto()
    ANYTHING = auto()


class Statement(NamedTuple):
    rule: str
    wording: Wording
    match: Match
    words: str

    @property
    def is_negated(self) -> bool:
        return self.match.verb.is_negated or any(each.is_denied for each in self.match.filled.values())

    @property
    def unread(self) -> list[str]:
        """The adverbs and adjectives in it that no check asks about."""
        names = [name for each in self.match.filled.values() for name in each.names]
        names += [name.owner for name in names if name.owner]
        said = [*self.match.verb.unread, *(word for name in names for word in name.unread)]
        return [word for word in dict.fromkeys(said) if word not in self.modifiers]

    @property
    def modifiers(self) -> list[str]:
        """The adjectives that a check does ask about, where it defines a name or says what kind it is."""
        filled = self.match.filled
        if [hole.type for hole in filled] == ["callable", "parameter"]:
            names = list(filled.values())[1].names
            return [word for word in names[0].unread if word in ("optional", "required") and len(names) == 1]
        if any(hole.type == "kind" for hole in filled):
            said = self.match.verb.unread
        else:
            defined = [each.names for hole, each in filled.items() if hole.type in ("member", "definition")]
            said = defined[0][0].unread if len(defined) == 1 and len(defined[0]) == 1 else ()
        return [word for word in said if word in words.MODIFIERS]


class Sentence(NamedTuple):
    statements: tuple[Statement, ...]
    # What follows the last statement.
    rest: Tokens = ()
    bearing: Bearing = Bearing.ADDS

    @property
    def left_over(self) -> int:
        return len(self.rest) + sum(len(each.unread) for each in self.statements)


class Grammar:
    def __init__(self, phrases: Mapping[str, Sequence[str]]) -> None:
        """Each rule's phrases. Of two that read a sentence equally well, the earlier wins."""
        self._by_sign: dict[str, list[tuple[int, frozenset[str], str, Wording]]] = defaultdict(list)
        listed = ((rule, each) for rule, own in phrases.items() for phrase in own for each in wordings(phrase))
        for rank, (rule, wording) in enumerate(listed):
            entry = (rank, needed_words(wording), rule, wording)
            for sign in signs_of(wording.verb):
                self._by_sign[sign].append(entry)

    def read(self, text: str, rules: Collection[str], project: str) -> Sentence | None:
        """By the phrases of `rules` alone. `project` is the repository's name."""
        tokens = tokenize(text[: _MOST_TOKENS * 200])
        if len(tokens) > _MOST_TOKENS or len(text) > _MOST_TOKENS * 200:
            return None
        parser, tokens = _Parser(self, rules, project), _with_a_subject(with_titles_joined(tokens, project))
        return _best(filter(None, map(parser.parse, _arrangements(tokens, project))))

    def candidates(self, tokens: Tokens) -> Iterator[tuple[str, Wording]]:
        present = {singular(token.word) for token in tokens}
        signs = {"", *(token.word for token in tokens)}
        found = {each[0]: each for sign in signs for each in self._by_sign.get(sign, ()) if each[1] <= present}
        return (found[rank][2:] for rank in sorted(found))


class _Parser:
    def __init__(self, grammar: Grammar, rules: Collection[str], project: str) -> None:
        self._grammar, self._rules, self._project = grammar, rules, project
        self._known: dict[Tokens, Sentence | None] = {}

    def parse(self, tokens: Tokens) -> Sentence | None:
        if tokens not in self._known and len(self._known) < _MOST_ATTEMPTS:
            self._known[tokens] = None
            self._known[tokens] = _best(self._sentences(tokens))
        return self._known.get(tokens)

    def _sentences(self, tokens: Tokens) -> Iterator[Sentence]:
        reader = NameReader(tokens, self._project)
        statements = (
            Statement(rule, wording, match, spell(tokens[: match.end]))
            for rule, wording in self._grammar.candidates(tokens)
            if rule in self._rules
            for match in matches(wording, reader)
        )
        partial = []
        for statement in filter(_is_clear, statements):
            if _is_the_end(tokens[statement.match.end :], statement):
                yield Sentence((statement,))
            else:
                partial.append(statement)
        for statement in sorted(partial, key=lambda each: -each.match.end):
            for later in filter(None, map(self.parse, _continuations(tokens, statement))):
                yield later._replace(statements=(statement, *later.statements))
            yield from _with_rest(tokens, statement)


def _best(sentences: Iterator[Sentence]) -> Sentence | None:
    """The first that leaves nothing over, or else the one that leaves least."""
    best = None
    for sentence in sentences:
        if not sentence.left_over:
            return sentence
        if best is None or sentence.left_over < best.left_over:
            best = sentence
    return best


def _is_the_end(rest: Tokens, statement: Statement) -> bool:
    said = tuple(token.word for token in rest)
    if statement.match.verb.tense is Tense.PAST:
        return not said or (said in _IDLE_ENDINGS and not statement.is_negated)
    return not said or said in _HERE


def _is_clear(statement: Statement) -> bool:
    """ "Does not use A and B" may deny one or both, and two lists may pair off or not."""
    verb, filled = statement.match.verb, statement.match.filled.values()
    lists = [each for each in filled if len(each.names) > 1]
    denials = verb.is_negated + sum(each.is_denied for each in filled)
    if len(lists) > 1 or denials > 1 or (denials and not verb.is_negated and (verb.tense is Tense.PAST or verb.unread)):
        return False
    if any(each.is_denied and each.end <= verb.start and len(each.names) == 1 for each in filled):
        return False  # "No module uses" speaks of every module.
    if not (denials and lists):
        return True
    comes_first = lists[0].end <= verb.start and not lists[0].is_denied
    return lists[0].joint == ("and" if comes_first else "or")


def _with_a_subject(tokens: Tokens) -> Tokens:
    """Notes leave out the project: "Requires Python 3.10", "Go 1.24+"."""
    if opening := words.OPENINGS_OF_NOTES.get(word_at(tokens, 0)):
        return (*plain_tokens(f"{opening} {tokens[0].word}"), *tokens[1:])
    if (
        any(each.end == len(tokens) for each in versions(NameReader(tokens), 1))
        and tokens[0].word not in words.NEVER_NAMES
    ):
        return (*plain_tokens("the project uses"), *tokens)
    return tokens


def _arrangements(tokens: Tokens, project: str) -> Iterator[Tokens]:
    """The sentence, and then with a leading or trailing "in `a.py`" moved behind its first name."""
    said = tuple(token.word for token in tokens)
    tokens = next((tokens[len(each) :] for each in _IDLE_OPENINGS if said[: len(each)] == each), tokens)
    said = tuple(token.word for token in tokens)
    if (
        said[:2] == ("in", "the")
        and said[2:3] == (project.casefold(),)
        and said[4:5] == (",",)
        and said[3] in words.PROJECT_NOUNS
    ):
        tokens = tokens[5:]
    elif word_at(tokens, 0) in words.MOVABLE_OPENERS and "," in said:
        tokens = tokens[said.index(",") + 1 :] + tokens[: said.index(",")]
    yield tokens
    reader = NameReader(tokens, project)
    for start in (position for position, token in enumerate(tokens) if token.word == "in"):
        for place in reader.at(start + 1):
            if start == 0 and word_at(tokens, place.end) == ",":
                moved, others = tokens[: place.end], tokens[place.end + 1 :]
                if place.names[0].whole.casefold() == project.casefold() and not place.names[0].is_quoted:
                    yield others
            elif start and place.end == len(tokens):
                moved, others = tokens[start:], tokens[:start]
            else:
                continue
            yield from (others[:at] + moved + others[at:] for at in range(1, min(len(others), 8)))


def _split_conjunction(rest: Tokens) -> tuple[str, Tokens]:
    said = tuple(token.word for token in rest[:2])
    found = next((each for each in _CONJUNCTIONS if said[: len(each)] == each), ())
    return (found[-1] if found else ""), rest[len(found) :]


def _continuations(tokens: Tokens, statement: Statement) -> Iterator[Tokens]:
    """What follows a statement, with the subject and verb that it leaves out put back."""
    verb, parts = statement.match.verb, statement.wording.parts
    joint, rest = _split_conjunction(tokens[statement.match.end :])
    subject = tokens[: verb.start] if isinstance(parts[0], Hole) and not statement.is_negated else ()
    if not rest:
        return
    if subject and rest[0].word in ("that", "which") and (member := _member_named(statement)):
        yield (member, *rest[1:])
    if joint == "," and not any(token.word in ("and", "but") for token in rest):
        joint = ""
    if joint:
        yield rest
        # In "does not use A and call B", the denial may reach the second verb.
        is_own_verb = not statement.is_negated or joint != "and" or rest[0].word.endswith(("s", "never", "it"))
        if is_own_verb and isinstance(parts[0], Hole) and word_at(tokens, 0) not in ("no", "neither"):
            yield tokens[: verb.start] + rest[rest[0].word == "it" :]
        if subject:
            yield tokens[: verb.end] + rest
        if subject and joint == "but" and rest[0].word == "not" and verb.tense is Tense.NOW:
            yield (*subject, Token("never", "never"), *tokens[verb.start : verb.end], *rest[1:])
    elif subject and statement.wording.verb == "is" and isinstance(parts[-1], Hole) and parts[-1].type == "kind":
        # "Is a class defined in", "is a function that calls". After a name, these words would be about that name.
        if rest[0].word == "with" and verb.tense is Tense.NOW:
            yield (*subject, Token("has", "has"), *rest[1:])
        yield subject + rest[1:] if rest[0].word in ("that", "which") else tokens[: verb.end] + rest


def _member_named(statement: Statement) -> Token | None:
    """`Cart.total`, from "`Cart` has a `total` method"."""
    names = {
        hole.name if hole.name == "subject" else hole.type: each.names for hole, each in statement.match.filled.items()
    }
    if len(names.get("subject", ())) != 1 or len(names.get("member", ())) != 1:
        return None
    if not isinstance(last := statement.wording.parts[-1], Hole) or last.type != "member":
        return None
    owner = names["subject"][0]
    joint = "::" if owner.is_path and "::" not in owner.whole else "."
    return Token(owner.whole + joint + names["member"][0].spelling, "", True)


def _with_rest(tokens: Tokens, statement: Statement) -> Iterator[Sentence]:
    rest = tokens[statement.match.end :]
    joint, after = _split_conjunction(rest)
    opener = word_at(after, word_at(after, 0) in ("only", "even"))
    is_place = opener in ("in", "inside", "within") and any(token.is_code for token in after[1:3])
    is_purpose = tuple(token.word for token in after[:3]) == ("in", "order", "to")
    if any(token.word in words.WIDENING for token in rest):
        bearing = Bearing.ANYTHING
    elif joint not in ("", ","):
        bearing = Bearing.ANYTHING if statement.is_negated and joint == "and" else Bearing.ADDS
    elif opener in ("which", "that", "instead", "rather", "because", "so", "unless", "only") and statement.is_negated:
        bearing = Bearing.ANYTHING
    elif opener in words.NARROWING_OPENERS or is_place or is_purpose or spell(after).lower() == "by default":
        is_denial_narrowed = statement.is_negated and after[0].word in ("only", "even")
        bearing = Bearing.ANYTHING if is_denial_narrowed else Bearing.NARROWS
    else:
        bearing = Bearing.ADDS if len(rest) == 1 and opener in words.NARROWING_ADVERBS else Bearing.ANYTHING
        bearing = Bearing.ANYTHING if statement.is_negated else bearing
    # In "uses heavy caching", the phrase has only met the first word of some prose.
    last = max(statement.match.filled.values(), key=lambda each: each.end, default=None)
    if bearing is not Bearing.ANYTHING or not (last and last.names[-1].is_plain_word and not last.names[-1].noun):
        yield Sentence((statement,), rest, bearing)
