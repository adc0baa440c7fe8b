"""Real faults among the first suspects, beside a plain count of the models that disagree with the key.

    python -m benchmarks.suspect_ranking MMLU_REDUX [ZERO_EVAL PLATINUM]

MMLU_REDUX and ZERO_EVAL are checkouts of aryopg/mmlu-redux and WildEval/ZeroEval. PLATINUM is GSM8K-Platinum as a
table of questions and answers. Each figure is a mean over orders of the items, so that no tie is won by luck.
"""

import json
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from auditor.datasets.items import load_items
from auditor.scoring.cells import FactIndex, gather_cells
from auditor.scoring.key_doubt import Ballots, weigh
from auditor.scoring.suspects import Poll
from auditor.workflows.scored_logs import join_runs

SOUND, WRONG_KEY, UNCLEAR = range(3)
STRONG = """Llama-3.1-405B-Instruct-Turbo Mistral-Large-2 Qwen2-72B-Instruct claude-3-5-sonnet-20241022
claude-3-opus-20240229 deepseek-v2.5-0908 gemini-1.5-pro gpt-4o-2024-08-06 gpt-4o-mini-2024-07-18 o1-mini-2024-09-12"""
WEAKER = """Meta-Llama-3-8B-Instruct Mixtral-8x7B-Instruct-v0.1 Yi-1.5-9B-Chat claude-3-haiku-20240307 command-r
gemma-2-2b-it gpt-3.5-turbo-0125 reka-flash-20240226"""
_ANSWER = re.compile(r'"answer"\s*:\s*"?([^"\n}]*)')


def polled(runs: Any, dataset: Any, faults: dict[str, int]) -> tuple[Ballots, Any, list[str]]:
    """The ballots, and each one's fault and id."""
    joined = join_runs(runs, dataset)
    index, facts = FactIndex(joined.current, joined.logs), list(joined.facts.values())
    poll = Poll(gather_cells(joined.logs, index, []), index, facts)
    ids = [facts[at].id for at in poll.rows]
    return poll.ballots, np.array([faults[key] for key in ids]), ids


def some(ballots: Ballots, rows: Any) -> Ballots:
    return Ballots(*(each[rows] for each in ballots[:3]), np.unique(ballots.categories[rows], return_inverse=True)[1])


def found(ballots: Ballots, is_fault: Any, top: int) -> Any:
    """By the ranking, and by the count."""
    count = (ballots.cast - ballots.for_key).sum(axis=1)
    last = max(np.sort(count)[-top], 1)
    above, tied = count > last, count == last
    share = min(1, (top - above.sum()) / max(tied.sum(), 1))
    orders = (np.random.default_rng(seed).permutation(len(count)) for seed in range(20))
    ranked = np.mean([is_fault[order][weigh(some(ballots, order)).ranked[:top]].sum() for order in orders])
    return np.array([ranked, is_fault[above].sum() + share * is_fault[tied].sum()])


def planted(ballots: Ballots, seed: int) -> tuple[Ballots, Any]:
    """One item in 40 gets a key that nobody chose. In as many, the right votes fall by lot on two answers or four."""
    chance = np.random.default_rng(seed)
    cast, for_key, for_rival = (each.copy() for each in ballots[:3])
    faults, each = np.full(len(cast), SOUND), len(cast) // 40
    for number, row in enumerate(chance.permutation(len(cast))[: 2 * each]):
        faults[row] = WRONG_KEY if number < each else UNCLEAR
        picks = np.ones(cast.shape[1]) if number < each else chance.integers(2 + 2 * (number % 2), size=cast.shape[1])
        for_rival[row] = max([*(for_key[row] * (picks == pick) for pick in (1, 2, 3)), for_rival[row]], key=sum)
        for_key[row] *= picks == 0
    return Ballots(cast, for_key, for_rival, ballots.categories), faults


def measure(name: str, ballots: Ballots, faults: Any) -> Iterator[str]:
    for top in (50, 100):
        yield f"{name}, first {top}: {found(ballots, faults != SOUND, top).round(1)}"
    doubt = weigh(ballots)
    first = doubt.ranked[:100]
    for kind, word in ((WRONG_KEY, "wrong keys"), (UNCLEAR, "other faults")):
        own = doubt.one_sided[first][faults[first] == kind]
        yield f"  {own.sum()} of its {len(own)} {word} look like wrong keys"
    trials = [planted(some(ballots, faults == SOUND), seed) for seed in range(10)]
    for kind, word in ((WRONG_KEY, "wrong keys"), (UNCLEAR, "unclear items")):
        shares = [found(own, new == kind, np.count_nonzero(new)) / np.sum(new == kind) for own, new in trials]
        looks = np.mean([weigh(own).one_sided[new == kind].mean() for own, new in trials])
        yield f"  planted {word}, % found: {(100 * np.mean(shares, axis=0)).round()}; {looks:.0%} look like wrong keys"


def mmlu(folder: Path) -> Iterator[str]:
    dataset = load_items(folder / "mmlu_redux")
    errors = {item.id: dataset.table.records[item.position]["error_type"].strip().lower() for item in dataset.rows}
    known = {key: SOUND if own == "ok" else WRONG_KEY if "wrong" in own else UNCLEAR for key, own in errors.items()}
    ballots, faults, ids = polled(folder / "outputs/original_helm_combined", dataset, known)
    yield from measure("MMLU-Redux", ballots, faults)
    rest = np.array(["virology" not in key for key in ids])
    yield f"without virology, first 50: {found(some(ballots, rest), faults[rest] != SOUND, 50).round(1)}"
    subjects = [ballots.categories == each for each in np.unique(ballots.categories)]
    within = np.sum([found(some(ballots, rows), faults[rows] != SOUND, 10) for rows in subjects], axis=0)
    yield f"each subject alone, first 10: {within.round(1)}"


def gsm8k(folder: Path, platinum: Path) -> Iterator[str]:
    """An item that Platinum leaves out is unclear, and one whose key it changed had a wrong key."""
    revised = {" ".join(item.claim.text.split()): item.answer for item in load_items(platinum).rows}
    with TemporaryDirectory() as scratch:
        for model in f"{STRONG} {WEAKER}".split():
            rows = json.loads((folder / f"result_dirs/gsm/{model}.json").read_bytes())
            answers = ((row["id"], ["", *_ANSWER.findall(row["output"][0])][-1]) for row in rows)
            lines = (json.dumps({"id": key, "model": model, "reply": f"ANSWER: {own}"}) for key, own in answers)
            Path(scratch, f"{model}.jsonl").write_text("\n".join(lines), encoding="utf-8")
        items = load_items(
            [{"id": row["id"], "question": row["question"], "answer": row["answer"][2:]} for row in rows]
        )
        keys = ((item, revised.get(" ".join(item.claim.text.split()))) for item in items.rows)
        known = {item.id: UNCLEAR if key is None else SOUND if key == item.answer else WRONG_KEY for item, key in keys}
        yield f"GSM8K's sound items, wrong keys and unclear items: {np.bincount(list(known.values()))}"
        for name, models in (("strong", STRONG), ("weaker", WEAKER), ("all", f"{STRONG} {WEAKER}")):
            runs = [Path(scratch, f"{model}.jsonl") for model in models.split()]
            yield from measure(f"GSM8K, {name} models", *polled(runs, items, known)[:2])


if __name__ == "__main__":
    redux, *others = map(Path, sys.argv[1:])
    print("[ranking count]", *mmlu(redux), *(gsm8k(*others) if others else ()), sep="\n")
