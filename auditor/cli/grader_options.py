"""The options that choose graders, shared by `audit judge grade` and scenario runs."""

import click

from auditor.cli.options import Decorator

GRADER_OPTIONS: dict[str, Decorator] = {
    "graders": click.option(
        "--grader",
        "graders",
        multiple=True,
        metavar="[NAME=]GRADER",
        help="keyword, rules, model, pairwise, or a grader's YAML file. Repeatable. Default: keyword and rules.",
    ),
    "rubric": click.option(
        "--rubric",
        metavar="RUBRIC",
        help="For --grader model: five-verdicts (the default), dimensions, rating, or a YAML file.",
    ),
    "show_expected": click.option(
        "--show-expected", is_flag=True, help="Show a model grader each row's expected behaviour."
    ),
    "keep_reasoning": click.option(
        "--keep-reasoning", is_flag=True, help="Grade a response's <think> block too, and not only what follows it."
    ),
}

expect_option = click.option(
    "--expect",
    metavar="BEHAVIOUR",
    help="For a plain file of prompts: refuse, comply, or in words what every response should do.",
)
