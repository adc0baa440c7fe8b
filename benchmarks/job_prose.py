"""`rescore` and `report` on replies in prose. The replies are scripted, not a model's."""

import json
import random
from collections.abc import Iterator
from pathlib import Path

from benchmarks.measure import measure
from benchmarks.rows import Row, audit, writing

MODELS = 10
LETTERS = "ABCD"
WORKING = [
    "Let me work through this step by step.",
    "Crate {n} was packed before the others, so its count comes first.",
    "The first figure does not fit, since it leaves out the {m} that were taken.",
    "Adding these gives {n} + {m} = {total}, which is more than one crate holds.",
    "That is not what the question asks, however.",
    "Checking once more against the {m} on the shelf, the count holds.",
]
ENDINGS = {
    "choice": [
        "ANSWER: {}",
        "So the answer is ({}).",
        "**Answer:** {}\nIt fits best.",
        "The final answer is $\\boxed{{{}}}$.",
    ],
    "number": ["ANSWER: {}", "So the answer is {}.", "It holds $\\boxed{{{}}}$ nails.", "#### {}"],
}


def rows(folder: Path, trials: int = 200_000) -> Iterator[Row]:
    for kind, shape in (("choice", "table"), ("number", "lm-eval")):
        logs, dataset = prepare(folder / kind / shape, kind, shape, trials)
        jobs = {
            "rescore": audit(folder, "rescore", logs, "--facts", dataset, "--format", "json"),
            "report": writing(folder, "report.html", "report", logs, "--facts", dataset),
        }
        for name, command in jobs.items():
            (cost,) = measure(1, command)
            job = f"`{name}`, {trials:,} replies in prose ({kind}, {shape})"
            # With no release to compare with, there is no target.
            yield Row(job, cost, "the release", cost.release_seconds or cost.seconds, 0.5 * bool(cost.release_seconds))


def prepare(folder: Path, kind: str, shape: str, trials: int) -> tuple[Path, Path]:
    """Writes a log for each model, and a dataset in which one key in twenty has been corrected since."""
    chance, logs, dataset = random.Random(7), folder / "logs", folder / "items.jsonl"
    logs.mkdir(parents=True, exist_ok=True)

    def any_answer() -> str:
        return chance.choice(LETTERS) if kind == "choice" else str(chance.randrange(1000))

    items = [
        {"id": f"Q{number:06}", "question": f"How many nails does crate {number} hold?", "answer": any_answer()}
        | ({"choices": [f"{number + at} nails" for at in range(len(LETTERS))]} if kind == "choice" else {})
        for number in range(trials // MODELS)
    ]
    corrected = (item | {"answer": any_answer()} if chance.random() < 0.05 else item for item in items)
    dataset.write_text("".join(json.dumps(item) + "\n" for item in corrected))
    for model in range(MODELS):
        skill = chance.uniform(0.5, 0.8)
        with (logs / f"samples_model{model}.jsonl").open("w") as stream:
            for number, item in enumerate(items):
                answer, other = item["answer"] if chance.random() < skill else any_answer(), chance.randrange(1000)
                working = " ".join(chance.sample(WORKING, 5)).format(n=number, m=other, total=number + other)
                reply = f"{working}\n\n{chance.choice(ENDINGS[kind]).format(answer)}"
                row = {**item, "model": f"model{model}", "reply": reply}
                if shape == "lm-eval":
                    asked = {"gen_args_0": {"arg_0": f"Q: {item['question']}\nA:", "arg_1": {"until": ["Q:"]}}}
                    row = {"doc_id": number, "doc": item, "target": item["answer"], "arguments": asked}
                    row |= {
                        "resps": [[reply]],
                        "filtered_resps": [answer],
                        "filter": "last",
                        "metrics": ["exact_match"],
                    }
                    row["exact_match"] = float(answer == item["answer"])
                stream.write(json.dumps(row) + "\n")
    return logs, dataset
