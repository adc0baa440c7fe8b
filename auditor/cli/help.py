"""`--help` with a long list of options grouped by purpose."""

import click

OWN = "Options"
# A flag that is not listed is one of the command's own options.
SECTIONS = {
    "Scenarios": "--condition --inline-tools --expect --judge-model",
    "Graders": "--grader --rubric --show-expected --keep-reasoning",
    "Labels and rows": "--labels --map --scale --reference-file --key --item",
    "Pairwise verdicts": "--swapped --swapped-as-shown --sides --response --versus",
    "Thresholds": "--min-kappa --min-recovery --max-invalid --min-spearman --max-error --max-flips --min-accuracy "
    "--min-alpha --max-gap",
    "Rules": "--rules --data --readings --execute --sandbox",
    "Repository": "--repo --rev --worktree --staged --subjects --jobs --cache",
    "Model service": "--service --base-url --api-key-env --pin-provider --require-parameters",
    "Requests": "--temperature --seed --max-tokens --reasoning-effort --json-mode --extra-body --context-window",
    "Budget and pace": "--max-calls --max-cost --price --concurrency --retries --timeout",
    "Reading logs": "--log-field --log-layout --verdict --verdict-pattern --log-records --log-encoding "
    "--log-delimiter --log-header-row --log-sheet",
    "Reading the dataset": "--field --records --encoding --delimiter --header-row --sheet --answer-form --label-word",
}
_FEWEST_IN_A_SECTION = 3


def sections(options: list[click.Parameter]) -> dict[str, list[click.Parameter]]:
    """The command's own options, then those of each purpose that it has several for."""
    found = {title: [each for each in options if each.opts[0] in flags.split()] for title, flags in SECTIONS.items()}
    found = {title: members for title, members in found.items() if len(members) >= _FEWEST_IN_A_SECTION}
    placed = [each for members in found.values() for each in members]
    return {OWN: [each for each in options if isinstance(each, click.Option) and each not in placed], **found}


class SectionedCommand(click.Command):
    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, options in sections(self.get_params(ctx)).items():
            with formatter.section(title):
                formatter.write_dl([record for each in options if (record := each.get_help_record(ctx))])
