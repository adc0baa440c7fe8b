"""Our own run folders."""

from collections import Counter
from dataclasses import replace
from math import nan
from pathlib import Path

from auditor.answers.choice import CHOICE
from auditor.core.errors import AuditError, counted
from auditor.core.rows import Answer, Record
from auditor.models.verdict import VERDICT_WORDS, read_verdicts
from auditor.results.calls import TrialStatus
from auditor.runs import folder
from auditor.runs.exchanges import exchange_of, stored_prompts
from auditor.runs.importers.log import (
    BLOCKED,
    BY_VERDICT,
    FAILED,
    TRUNCATED,
    UNGRADED,
    UNPARSABLE,
    WRONG_SHAPE,
    Given,
    Log,
    Sheet,
    damaged,
    expecting_layout,
)
from auditor.runs.importers.options import LogOptions
from auditor.runs.importers.questions import Asked, Question
from auditor.runs.importers.recorder import Recorder
from auditor.runs.importers.replies import plainest

_BY_STATUS = {
    TrialStatus.FAILED: FAILED,
    TrialStatus.BLOCKED: BLOCKED,
    TrialStatus.TRUNCATED: TRUNCATED,
    TrialStatus.UNPARSABLE: UNPARSABLE,
}
# No longer than `{"verdict": "unknown"}`, so too short to hold a draft as well.
_PLAIN_REPLY = 22
_A_FACT = Question("")


def read(path: Path, options: LogOptions) -> Log:
    run, log = folder.RunFolder.open(path), Log(path, "auditor")
    manifest = run.manifest
    kind = manifest.get("kind", "facts")
    if kind not in ("facts", "items"):
        raise AuditError(f"{path}: a run of kind '{kind}' holds no verdicts on facts; see `audit judge`")
    if options.tasks is not None or (kind == "items") != bool(options.items):
        raise AuditError(f"{path}: a run of {kind}, which the dataset does not hold")
    trials = _Trials(run, Recorder(log, options))
    with expecting_layout(path / folder.MANIFEST):
        labels = trials.find_items() if options.items else _labels(manifest)
    trials.read()
    if run.torn_bytes:
        log.warnings.append(f"the last line of {folder.TRIALS} was cut off by a kill, and is left out")
    with expecting_layout(path / folder.MANIFEST):
        for sheet in log.sheets.values():
            sheet.labels = labels
        if fingerprint := manifest.get("dataset", {}).get("fingerprint"):
            log.fingerprints.add(str(fingerprint))
        gate = manifest.get("gate") or {}
        log.gate_overrides = [str(sentence) for sentence in gate.get("overrides") or ()]
        if gate.get("overridden") and not log.gate_overrides:
            log.gate_overrides = ["The checks before this run were overridden."]
        for cell in manifest.get("cells", ()):
            done = log.sheets.get((cell["model"], cell["arm"]))
            if done and (wording := cell.get("prompt_hash") or manifest.get("prompt_hash")):
                done.templates.add(str(wording))
            count = len(done.ids) if done else 0
            if cell["model"] not in manifest.get("models", ()) or cell["arm"] not in manifest.get("arms", ()):
                count += trials.removed[cell["model"], cell["arm"]]  # It was planned before they went.
            if count < (cell.get("planned") or 0):
                log.warnings.append(f"{cell['model']} on {cell['arm']} has {count} of {cell['planned']} planned trials")
    return log


def _labels(manifest: Record) -> dict[str, Answer | None]:
    labels = {fact["id"]: fact["truth"] for fact in manifest.get("facts", ()) if "truth" in fact}
    if not set(labels.values()) <= {True, False, None}:
        raise ValueError("a label is not true, false or null")
    return labels


class _Trials:
    def __init__(self, run: folder.RunFolder, recorder: Recorder) -> None:
        self._run, self._recorder, self._log = run, recorder, recorder.log
        # By the run's own id. Their letters lead from the order of the run's dataset to that of today's.
        self._items: dict[str, Question] = {}
        self._prompts = stored_prompts(run.path) if recorder.options.transcripts else None
        self._reread = 0
        # By model and arm: the trials of items that the run's dataset has lost.
        self.removed: Counter[tuple[object, object]] = Counter()

    def find_items(self) -> dict[str, Answer | None]:
        """Returns the keys that the run was made with."""
        manifest, recorder, copies = self._run.manifest, self._recorder, Sheet()
        index = recorder.options.items
        assert index is not None
        found = []
        for at, item in enumerate([*manifest["facts"], *manifest.get("removed", ())]):
            is_removed = at >= len(manifest["facts"])
            # Another item may have its id by now.
            key = None if is_removed else item["id"]
            asked = Asked(key, None, item["question"], (), item.get("choices") or (), item.get("context"))
            question = recorder.question(asked._replace(key=item["answer"]))
            found.append((item, question if is_removed else recorder.next_twin(question, copies, 0), is_removed))
        keys: dict[str, Answer | None] = {}
        # Of copies that lead to one item, it is the one with its key. The others have been taken out.
        found.sort(
            key=lambda each: (each[2], index.holds(each[1].id) and not index.has_key(each[1].id, each[0]["answer"]))
        )
        for item, question, is_removed in found:
            name = item.get("journal_id") or item["id"]
            if is_removed:
                question = next((twin for twin in question.twins if twin.id not in keys), question)
            if question.id in keys:
                question = replace(question, id=f"{name} (removed)")
            if index.holds(question.id) or not is_removed:
                self._items[name], keys[question.id] = question, question.in_own_order(item["answer"])
        return keys

    def read(self) -> None:
        """A million rows pass through here, so what is usual is tested for first, and nothing is called for it."""
        log, items, keeps_words, ok = self._log, self._items, self._recorder.keeps_words, TrialStatus.OK.value
        last_asked: dict[str, tuple[str, str, str | None]] = {}
        sheet, model, arm = Sheet(), None, None
        answer: Given | None
        for row in self._run.trials():
            try:
                get, fact = row.get, row["id"]
                if row["arm"] != arm or row["model"] != model:
                    model, arm = row["model"], row["arm"]
                    sheet = log.sheets.get((model, arm)) or log.sheet(model, arm)
                if items and fact not in items:
                    self.removed[model, arm] += 1
                    continue
                if items:
                    fact, answer = items[fact].id, self._item_answer(row)
                else:
                    asked, reply = last_asked.get(fact), get("reply")
                    if asked and asked[1] == get("claim") and asked[2] == get("tense"):
                        fact = asked[0]  # One string for all of a fact's trials saves memory, and time in the join.
                    elif type(get("claim")) is str:
                        last_asked[fact] = (fact, row["claim"], get("tense"))
                        log.claims.add(last_asked[fact])
                    answer = BY_VERDICT.get(row["verdict"]) if row["status"] == ok else None
                    if answer is None or (reply and len(reply) > _PLAIN_REPLY and not _is_one_object(reply)):
                        answer = self._verdict(row, answer)
                sheet.ids.append(fact)
                sheet.answers.append(answer)
                sheet.repeats.append(get("repeat", 0))
                sheet.costs.append(nan if (cost := get("cost")) is None else cost)
                if (name := get("provider")) and name not in sheet.providers:
                    sheet.served_by(answer, name, None)
                if (name := get("served_model")) and name not in sheet.served_models:
                    sheet.served_by(answer, None, name)
                if answer is UNPARSABLE:
                    sheet.note_unread(fact, get("reply"))
                if "prompt_id" in row:
                    sheet.prompts[fact] = hash(row["prompt_id"])
                if keeps_words:
                    self._keep_words(sheet, row)
            except WRONG_SHAPE as error:
                raise damaged(f"{self._run.path / folder.TRIALS}: trial {row['key']}", error) from None
        for sheet in log.sheets.values():
            sheet.grades.extend([UNGRADED] * len(sheet.ids))
        if self._reread:
            log.warnings.append(
                f"in {counted(self._reread, 'trial')} the stored verdict is not the reply's final answer, "
                "so the reply was read again"
            )

    def _keep_words(self, sheet: Sheet, row: folder.JournalLine) -> None:
        if self._prompts is None:
            sheet.exchanges.append(self._recorder.kept_reply(row.get("reply")))
        else:
            sheet.exchanges.append(exchange_of(row, self._prompts))

    def _verdict(self, row: folder.JournalLine, stored: Given | None) -> Given:
        """An earlier version may have stored a draft as the verdict, or none for a reply that can be read now."""
        status, reply = row["status"], row.get("reply")
        if status == TrialStatus.UNPARSABLE:
            return self._recorder.replies.answer(_A_FACT, reply)
        if status != TrialStatus.OK:
            return _BY_STATUS[status]
        if stored is None:
            raise ValueError(f"{row['verdict']!r} is not a verdict")
        found = read_verdicts(row["reply"], VERDICT_WORDS)
        verdict = found.answer()
        if verdict == row["verdict"] or not (found.mentioned or found.text != row["reply"].strip()):
            return stored
        self._reread += 1
        return UNPARSABLE if verdict is None else BY_VERDICT[verdict]

    def _item_answer(self, row: folder.JournalLine) -> Given:
        question, status = self._items[row["id"]], row["status"]
        if "order" in row:
            self._log.shuffled.add(question.id)
        if status not in (TrialStatus.OK, TrialStatus.UNPARSABLE):
            return _BY_STATUS[status]
        stored: Given = UNPARSABLE
        reply, answer = row.get("reply"), row.get("prediction")
        if status == TrialStatus.OK:
            if not isinstance(answer, bool | str) or (question.type == CHOICE.name and answer not in question.letters):
                raise ValueError(f"{answer!r} is not an answer")
            stored = plainest(question.in_own_order(answer), question.type)
        # An earlier release may have misread anything but a plain last line.
        if "order" in row or not isinstance(reply, str) or reply.endswith(f"ANSWER: {answer}"):
            return stored
        read = self._recorder.replies.answer(question, reply)
        self._reread += read != stored and not self._recorder.options.verdict_pattern
        return read


def _is_one_object(reply: str) -> bool:
    return reply[0] == "{" and reply[-1] == "}" and reply.count("{") == 1
