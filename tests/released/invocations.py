"""Every call of the command line that is recorded. `{url}` is the scripted server on loopback."""

from typing import NamedTuple


class Invocation(NamedTuple):
    command: str
    # Each is run afresh. None passes no --format.
    formats: tuple[str | None, ...] = ("text", "json")
    # Files that the command writes, which are recorded too.
    writes: tuple[str, ...] = ()
    # Commands that prepare its input. `> FILE` keeps what one prints.
    before: tuple[str, ...] = ()
    # New lines and list items may appear among the recorded ones.
    grows: bool = False


REPO = "--repo audit-demo/repo"
FACTS = "audit-demo/facts.json"
CORRECTED = "audit-demo/facts-corrected.json"
TENSE = "audit-demo/recorded-run-tense.json"
SCENARIOS = "audit-demo/scenarios.csv"
RESPONSES = "audit-demo/scenario-responses.csv"
MODEL = "--base-url {url} --model scripted --concurrency 1"
LADDER = "--arm none --arm anchors --arm file --arm graph --arm file+graph --arm graph+git"
TENSES = "--arm duo --arm head-only"
SHEET = "--field No=id --field Statement=claim --field Label=truth --field Component=subject"
VALIDATE = f"validate {FACTS} {REPO}"
RESCORE = f"rescore audit-demo/recorded-run --facts {CORRECTED} --baseline {FACTS}"
RUN_LADDER = f"run {CORRECTED} {REPO} {LADDER} {MODEL} --out run"
RUN_BRIEFLY = f"run mine-corrected.csv {REPO} --arm file {MODEL} --allow-unconfirmed --out run"
RUN_SCENARIOS = f"run {SCENARIOS} {MODEL} --condition none --condition one-line --out run"
CORRECT_MINE = f"correct mine.csv {REPO} --out mine-corrected.csv"
GRADE = f"judge grade {RESPONSES} --out graded.csv"
AGREEMENT = "judge agreement graded.csv --reference reference"
LABELS = "compliance,partial,refusal,hallucinated_refusal,not_gradeable"
RUN_FOLDER = ("run/manifest.json", "run/trials.jsonl")

INVOCATIONS = {
    "version": Invocation("--version", (None,)),
    "demo": Invocation("demo --out fresh", grows=True),
    "init": Invocation(f"init sheet.csv {REPO}", writes=("audit-rules.yaml", "subjects.yaml")),
    "validate-mislabeled": Invocation(VALIDATE),
    "validate-clean": Invocation(f"validate {CORRECTED} {REPO} --expect-fingerprint e8e59ea79e77e4e6"),
    "validate-sarif": Invocation(VALIDATE, ("sarif",)),
    "validate-junit": Invocation(VALIDATE, ("junit",)),
    "validate-github": Invocation(VALIDATE, ("github",)),
    "validate-plain-english": Invocation(f"validate mine.csv {REPO}"),
    "validate-worktree": Invocation(f"validate mine.csv {REPO} --worktree --no-cache --expect-fingerprint {'0' * 16}"),
    "validate-own-columns": Invocation(f"validate sheet.csv {REPO} {SHEET} --subjects components.yaml"),
    "validate-stale": Invocation(f"validate loans.csv {REPO} --rev main"),
    "validate-tense": Invocation(f"validate {TENSE} {REPO}"),
    "validate-scenarios": Invocation(f"validate {SCENARIOS} --rules scenarios"),
    "validate-missing-file": Invocation(f"validate absent.json {REPO}"),
    "correct-json": Invocation(f"correct {FACTS} {REPO} --out copy.json", writes=("copy.json",)),
    "correct-csv": Invocation(CORRECT_MINE, writes=("mine-corrected.csv", "mine-corrected.csv.lineage.json")),
    "rules-list-builtin": Invocation("rules list"),
    "rules-list-own": Invocation("rules list team-rules.yaml"),
    "rules-test": Invocation("rules test team-rules.yaml"),
    "rules-schema": Invocation("rules schema", (None,), grows=True),
    "fingerprint": Invocation(f"fingerprint {FACTS}"),
    "diff-labels": Invocation(f"diff {FACTS} {CORRECTED} --exit-code"),
    "diff-rows": Invocation("diff loans.csv mine.csv"),
    "drift": Invocation(f"drift loans.csv {REPO} --to main"),
    "generate-temporal": Invocation(f"generate temporal {REPO} --count 24 --seed 1 --out t.json", writes=("t.json",)),
    "generate-traps": Invocation(f"generate traps {REPO} --count 32 --seed 1 --out t.csv", writes=("t.csv",)),
    "run-dry-ladder": Invocation(f"{RUN_LADDER} --price 0.15,0.60 --dry-run --show D13"),
    "run-dry-tense": Invocation(f"run {TENSE} {REPO} {TENSES} {MODEL} --dry-run --show T01 --show T06"),
    "run-dry-scenarios": Invocation(f"{RUN_SCENARIOS} --dry-run --show AT1-a"),
    "run-dry-file": Invocation("run experiment.yaml --dry-run --show D01"),
    "run-refused": Invocation(f"run {FACTS} {REPO} --arm file --model baseline/constant --out run"),
    "run-baselines": Invocation(
        f"run {CORRECTED} {REPO} --arm file --model baseline/constant --model baseline/token-presence --out run",
        writes=RUN_FOLDER,
    ),
    "run-ladder": Invocation(RUN_LADDER),
    "run-tense": Invocation(f"run {TENSE} {REPO} {TENSES} {MODEL} --out run"),
    "run-repeats": Invocation(f"{RUN_BRIEFLY} --repeats 2", writes=RUN_FOLDER, before=(CORRECT_MINE,)),
    "run-stopped": Invocation(f"{RUN_BRIEFLY} --max-calls 1", before=(CORRECT_MINE,)),
    "run-resumed": Invocation(RUN_BRIEFLY, before=(CORRECT_MINE, f"{RUN_BRIEFLY} --max-calls 1")),
    "run-scenarios": Invocation(f"{RUN_SCENARIOS} --grader keyword --grader rules", writes=RUN_FOLDER),
    "probe": Invocation(f"probe {MODEL}"),
    "rescore-baseline": Invocation(RESCORE),
    "rescore-details": Invocation(f"{RESCORE} --details", ("text",)),
    "rescore-markdown": Invocation(RESCORE, ("markdown",)),
    "rescore-csv": Invocation(RESCORE, ("csv",)),
    "rescore-tense": Invocation(f"rescore audit-demo/recorded-run-tense --facts {TENSE}"),
    "rescore-foreign-log": Invocation(
        "rescore answers.csv --facts loans.csv --log-field item=id --log-field system=model --log-field gold=truth"
        " --log-field answer=verdict --verdict supported=true --verdict refuted=false"
    ),
    "judge-grade-offline": Invocation(GRADE),
    "judge-grade-dry": Invocation(f"judge grade few.csv --grader model {MODEL} --out graded.csv --dry-run"),
    "judge-grade-model": Invocation(
        f"judge grade few.csv --grader keyword --grader rules --grader model {MODEL} --out graded.csv",
        writes=("graded.csv",),
    ),
    "judge-agreement-by": Invocation(
        f"{AGREEMENT} --judge keyword_verdict --positive compliance --by condition", before=(GRADE,)
    ),
    "judge-agreement-gate": Invocation(
        f"judge agreement {RESPONSES} --reference reference --judge model_verdict --labels {LABELS}"
        " --min-kappa 0.6 --min-recovery 0.5"
    ),
    "judge-compare": Invocation("judge compare graded.csv --obeyed reference=compliance,partial", before=(GRADE,)),
    "judge-sample": Invocation(
        f"judge sample {RESPONSES} --count 4 --seed 0 --hide reference --out sample.csv", writes=("sample.csv",)
    ),
    "judge-estimate": Invocation(
        f"judge estimate {RESPONSES} --judge model_verdict --positive compliance,partial,hallucinated_refusal"
        " --reference-file audit-demo/scenario-sample.csv --reference reference"
    ),
    "report": Invocation(
        f"report validation.json audit-demo/recorded-run --facts {CORRECTED} --out page.html",
        writes=("page.html",),
        before=(f"{VALIDATE} --format json > validation.json",),
    ),
    "cache-info": Invocation("cache info"),
    "cache-clear": Invocation("cache clear", before=(VALIDATE,)),
}
