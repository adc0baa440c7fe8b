"""The second reading, which `audit correct` needs before it changes a label.

What the first reader found is read again by the language's other parser. Where it found nothing, a lexer accounts for
every place where the name stands.
"""

from collections.abc import Iterable

from auditor.core.observations import AMBIGUOUS, FALSE, UNVERIFIABLE, Observation, Reason, Unknowable
from auditor.engine.view import View
from auditor.languages.search import Focus, within
from auditor.languages.tokens import is_code_line, unexplained_lines
from auditor.relations.kinds import OTHER_KIND
from auditor.relations.proof import DOUBTS
from auditor.relations.query import spans_of
from auditor.relations.registry import relation_named
from auditor.relations.relation import Question
from auditor.subjects.scope import Member
from auditor.subjects.snapshot import Entry

LEXER = "Pygments"


class SecondView(View):
    _files_read = 0

    def observe(self, question: Question) -> Observation:
        before = self._files_read
        relation, seen = relation_named(question.op), super().observe(question)
        if seen.outcome == AMBIGUOUS and seen.reason in DOUBTS:
            return seen._replace(outcome=UNVERIFIABLE, detail="a near miss is no ground for changing a label")
        # A relation that answers for the tree as a whole has not been read again file by file.
        if not relation.resolves_names or self._files_read > before or seen.outcome == UNVERIFIABLE:
            return seen
        if seen.outcome == FALSE and seen.reason != OTHER_KIND:
            return self._accounted(question, seen, relation.files_read(self, question))
        return self._witnessed(seen)

    def observe_file(self, question: Question, entry: Entry, symbol: str | None, thorough: bool = True) -> Observation:
        relation, seen = relation_named(question.op), super().observe_file(question, entry, symbol, thorough)
        self._files_read += 1
        if seen.outcome == UNVERIFIABLE or seen.reason in DOUBTS:
            return seen
        try:
            if seen.reason == OTHER_KIND:
                return self._witnessed(seen)
            if seen.outcome == FALSE and relation.resolves_names:
                return self._accounted(question, seen, [Member(entry, symbol)])
            file = self.file(entry)
            if relation.resolves_names and not file.analyser.exact_reader:
                return self._witnessed(seen)
            return relation.read_again(file, self.query(question, symbol, thorough), seen)
        except Unknowable as problem:
            return problem.observation

    def _accounted(self, question: Question, seen: Observation, members: Iterable[Member]) -> Observation:
        name, focus = relation_named(question.op).account(question.value)
        for entry, symbol in members if name else ():
            file = self.file(entry)
            if not file.is_analysed or (
                symbol and focus is Focus.DEFINITIONS and file.find_word(symbol.split(".")[-1]) < 0
            ):
                continue
            for line in unexplained_lines(file, name, focus):
                if within(line, spans_of(file, self.query(question, symbol))):
                    detail = f"it cannot account for `{name[-1]}` at {file.path}:{line}"
                    return Observation(UNVERIFIABLE, Reason.UNACCOUNTED, (file.witness(line),), detail, reader=LEXER)
        return seen._replace(reader=LEXER)

    def _witnessed(self, seen: Observation) -> Observation:
        for witness in seen.witnesses:
            file = self.project.file_at(witness.path)
            if file.is_analysed and not is_code_line(file, witness.line):
                detail = f"{witness.path}:{witness.line} holds no code"
                return Observation(UNVERIFIABLE, Reason.UNACCOUNTED, (witness,), detail, reader=LEXER)
        return seen._replace(reader=LEXER)
