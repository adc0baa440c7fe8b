"""Datasets whose labels have nothing to do with their rows. `python -m tests.support.leaks` measures false alarms."""

import random

from auditor.core.rows import Claim, Row
from auditor.quality.leaks import label_leaks


def random_rows(size, rng):
    rows = []
    for _ in range(size):
        subject, value = f"pkg/m{rng.randrange(9)}.py", f"name{rng.randrange(size * 20)}"
        extra = {"section": rng.choice("abc"), "serial": f"{rng.getrandbits(64):x}", "weight": rng.randrange(100)}
        rows.append(
            {
                "claim": f"{subject} uses {value}",
                "truth": rng.random() < 0.5,
                "subject": subject,
                "value": value,
                **extra,
            }
        )
    return rows


def false_alarms(size, paired, datasets):
    """How many datasets get any finding. Paired ones ask each thing twice, mostly with the same label."""
    alarms = 0
    for seed in range(datasets):
        rng, facts = random.Random(seed), []
        for row in random_rows(size // 2 if paired else size, rng):
            extra = {name: row[name] for name in ("section", "serial", "weight")}
            for tense in ("now", "past")[: 1 + paired]:
                claim = Claim(f"F{len(facts)}", row["claim"], "uses", row["subject"], row["value"], tense, extra=extra)
                facts.append(Row(claim, row["truth"] ^ (rng.random() < 0.1), None, len(facts)))
        alarms += bool(label_leaks(facts))
    return alarms


if __name__ == "__main__":
    for size, paired in [(10, False), (50, False), (50, True), (500, False)]:
        print(f"{size} rows{', paired' * paired}: {false_alarms(size, paired, 1000)} of 1000 datasets")
