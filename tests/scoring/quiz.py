"""A few items of our own, and logs of scripted answers to them in each harness's layout."""

from tests.scoring import logs

ITEMS = [
    {"question": "Which planet is largest?", "choices": ["Mars", "Jupiter", "Venus"], "answer": "B"},
    {"question": "Which is a mammal?", "choices": ["Whale", "Shark", "Trout"], "answer": "A"},
    {"question": "Which is a mammal?", "choices": ["Frog", "Crow", "Bat"], "answer": "C"},
    {"question": "What is 2 + 3?", "choices": ["1", "2", "5"], "answer": "C"},
]
# By the choice's text. Three of the four are right.
PICKED = ["Jupiter", "Whale", "Crow", "5"]
EXAMPLE = "Question: Which planet is largest?\nA. Mars\nB. Jupiter\nC. Venus\nAnswer: B\n\n"


def trials():
    """Each item, last first, with its choices turned by one: the question, those, the pick and the key."""
    for item, picked in reversed(list(zip(ITEMS, PICKED, strict=True))):
        shown = item["choices"][1:] + item["choices"][:1]
        key = item["choices"]["ABC".index(item["answer"])]
        yield item, shown, "ABC"[shown.index(picked)], "ABC"[shown.index(key)]


def prompt(item, shown):
    lines = (f"{letter}. {text}" for letter, text in zip("ABC", shown, strict=True))
    return "\n".join([f"{EXAMPLE}Question: {item['question']}", *lines, "Answer:"])


def inspect(folder):
    samples = [
        {
            "id": number,
            "epoch": 1,
            "input": item["question"],
            "choices": shown,
            "target": key,
            "output": {"choices": [{"message": {"content": f"Let me see.\n\nANSWER: {pick}"}}]},
            "scores": {"choice": {"value": "C" if pick == key else "I", "answer": pick}},
        }
        for number, (item, shown, pick, key) in enumerate(trials(), 1)
    ]
    return logs.inspect_json(folder, samples)


def _lm_eval_row(number, item, shown, pick, key, continuations):
    return {
        "doc_id": number,
        "doc": item,
        "target": str("ABC".index(key)),
        "arguments": [[prompt(item, shown), f" {text}"] for text in continuations],
        "resps": [[["-0.5" if letter == pick else "-3.0", "False"]] for letter in "ABC"],
        "acc": float(pick == key),
    }


def lm_eval_letters(folder):
    """The row keeps the dataset's order, and only the prompt shows the shuffle."""
    return logs.lm_eval(folder, [_lm_eval_row(number, *trial, "ABC") for number, trial in enumerate(trials())])


def lm_eval_texts(folder):
    return logs.lm_eval(folder, [_lm_eval_row(number, *trial, trial[1]) for number, trial in enumerate(trials())])


def promptfoo(folder):
    rows = [
        {
            "promptIdx": 0,
            "testIdx": number,
            "provider": {"id": "vendor:m"},
            "prompt": {"raw": prompt(item, shown), "label": "plain"},
            "testCase": {"assert": [{"type": "equals", "value": key}]},
            "response": {"output": pick},
            "success": pick == key,
            "gradingResult": {"componentResults": [{"pass": pick == key}]},
        }
        for number, (item, shown, pick, key) in enumerate(trials())
    ]
    return logs.promptfoo_json(folder, rows)


def helm(folder):
    states, stats = [], []
    for number, (item, shown, pick, key) in enumerate(trials()):
        lettered = dict(zip("ABC", shown, strict=True))
        references = [{"output": {"text": text}, "tags": ["correct"] * (text == lettered[key])} for text in shown]
        states.append(
            {
                "instance": {"id": f"id{number}", "input": {"text": item["question"]}, "references": references},
                "output_mapping": lettered,
                "request": {"prompt": prompt(item, shown)},
                "result": {
                    "success": True,
                    "completions": [{"text": f" {pick}", "finish_reason": {"reason": "length"}}],
                },
            }
        )
        stats.append(
            {"instance_id": f"id{number}", "stats": [{"name": {"name": "exact_match"}, "mean": +(pick == key)}]}
        )
    spec = {"method": "multiple_choice_joint", "model": "vendor/m"}
    logs.write_json(folder / "helm/quiz/run_spec.json", {"name": "quiz:model=m"})
    logs.write_json(folder / "helm/quiz/per_instance_stats.json", stats)
    logs.write_json(folder / "helm/quiz/scenario_state.json", {"adapter_spec": spec, "request_states": states})
    return folder / "helm"


def table(folder):
    rows = [[item["question"], str(shown), pick, key, pick == key] for item, shown, pick, key in trials()]
    return logs.write_csv(folder / "answers.csv", [["question", "choices", "prediction", "answer", "correct"], *rows])


WRITERS = [inspect, lm_eval_letters, lm_eval_texts, promptfoo, helm, table]
