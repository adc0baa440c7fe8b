"""An Inspect AI task that cannot start on bad labels.

inspect eval examples/inspect_task.py -T dataset=audit-demo/facts-corrected.json -T repo=audit-demo/repo --model MODEL
"""

import os
from pathlib import Path

from inspect_ai import Task, task
from inspect_ai.dataset import Sample
from inspect_ai.scorer import match
from inspect_ai.solver import generate, system_message

import auditor

# Inspect changes into this file's folder while it builds the task.
STARTED_IN = Path(os.environ.get("PWD", "."))


@task
def code_facts(dataset: str, repo: str) -> Task:
    validation = auditor.validate(STARTED_IN / dataset, STARTED_IN / repo).require()
    samples = [
        Sample(id=fact.id, input=fact.claim, target=str(fact.label).lower())
        for fact in validation.facts
        if fact.label is not None
    ]
    return Task(
        dataset=samples,
        solver=[system_message("Is the claim about the repository right? Answer true or false."), generate()],
        scorer=match(),
        metadata={"fingerprint": validation.fingerprint, "commit": validation.commit},
    )
