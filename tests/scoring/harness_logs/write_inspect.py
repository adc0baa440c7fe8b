"""Has Inspect AI write the logs in inspect/."""

import os
import re
import shutil
import tempfile
from collections import Counter

import inspect_ai
from inspect_ai import Epochs, Task, scorer
from inspect_ai.dataset import MemoryDataset, Sample
from inspect_ai.model import ModelOutput, ModelUsage, get_model
from inspect_ai.solver import multiple_choice
from quizzes import HERE, items, save_scores, scripted


def model(reply):
    def respond(messages, *_):
        output = ModelOutput.from_content("scripted", reply(messages[-1].text))
        output.usage = ModelUsage()
        return output

    return get_model("mockllm/scripted", custom_outputs=respond, memoize=False)


def answering():
    asked = Counter()

    def reply(prompt):
        number, _, text = scripted(prompt)
        asked[number] += 1
        if asked[number] > 1 and number % 3 <= asked[number] - 2:
            return "Zed"
        return ("" if text == "?" else f"ANSWER: {text}") if "A) " in prompt else text

    return model(reply)


def grade(prompt):
    said, wanted = re.findall(r"\[BEGIN (?:SUBMISSION|CRITERION).*?\n(.*?)\n\[END", prompt, re.DOTALL)[-2:]
    town = wanted.removeprefix("The answer must name ").removesuffix(".")
    return "GRADE: " + ("I" if not re.search(rf"(?i)\b{town}\b", said) else "P" if "believe" in said else "C")


@scorer.scorer(metrics=[scorer.accuracy()])
def brief():
    async def score(state, target):
        return scorer.Score(value=len(state.output.completion) < 12)

    return score


@scorer.scorer(metrics={"*": [scorer.mean()]})
def parts():
    async def score(state, target):
        reply = state.output.completion
        return scorer.Score(value={"length": len(reply), "right": "C" if reply == target.text else "I"})

    return score


def tasks():
    graded = scorer.model_graded_qa(model=model(grade), partial_credit=True)
    choosing = {"solver": multiple_choice(), "scorer": scorer.choice()}
    return {
        "choice": ("colours", choosing),
        "shuffled": ("colours", choosing),
        "sets": ("sets", choosing | {"solver": multiple_choice(multiple_correct=True)}),
        "includes": ("towns", {"scorer": scorer.includes()}),
        "several": ("towns", {"scorer": [brief(), scorer.match(), scorer.match("begin"), scorer.exact()]}),
        "numeric": ("sums", {"scorer": [scorer.match(numeric=True), scorer.match("any", numeric=True)]}),
        "pattern": ("towns", {"scorer": [scorer.pattern(r"(\w+)\W*$"), scorer.answer("word")]}),
        "f1": ("towns", {"scorer": scorer.f1(stop_words=["is"])}),
        "aliases": ("aliases", {"scorer": scorer.match("exact", ignore_case=False)}),
        "epochs": ("towns", {"scorer": scorer.includes(), "epochs": 3}),
        "reducers": ("towns", {"scorer": scorer.includes(), "epochs": Epochs(3, ["max", "mode", "pass_at_2"])}),
        "graded": ("towns", {"scorer": graded}),
        "rubric": ("towns", {"scorer": graded}),
        "parts": ("towns", {"scorer": parts()}),
    }


def run(name, quiz, options, corrected):
    forms = {"sets": list, "rubric": "The answer must name {}.".format}
    target = forms.get(name, lambda key: key)
    samples = [Sample(row["question"], row.get("choices"), target(row["answer"])) for row in items(quiz, corrected)]
    dataset = MemoryDataset(samples)
    if name == "shuffled":
        dataset.shuffle_choices(seed=1)
    task = Task(dataset, name=name, **options)
    (log,) = inspect_ai.eval(task, answering(), log_dir=f"{name}-{corrected}", display="none", max_samples=1)
    assert log.status == "success", log.error.message
    return {
        f"{score.name} ({score.reducer})" if name == "reducers" else score.name: next(
            iter(score.metrics.values())
        ).value
        for score in log.results.scores
        if score.name != "length"
    }


if __name__ == "__main__":
    shutil.rmtree(HERE / "inspect", ignore_errors=True)
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        for name, (quiz, options) in tasks().items():
            before, after = (run(name, quiz, options, corrected) for corrected in (False, True))
            save_scores(shutil.copytree(f"{name}-False", HERE / "inspect" / name), quiz, before, after)
