import csv
import io
import random
from collections import Counter
from itertools import product

import pytest
from sklearn import metrics
from statsmodels.stats.contingency_tables import mcnemar
from statsmodels.stats.multitest import multipletests

from auditor.results.base import to_plain
from auditor.workflows.rescore import score_runs
from tests.scoring import logs
from tests.scoring.logs import counts


def facts_with(labels):
    return [{"id": f"F{n:02}", "claim": f"claim {n}", "truth": label} for n, label in enumerate(labels)]


def accepting(facts, accepted, model="m", arm="a", **more):
    """Trials that answer true to the first `accepted` facts, and false to the rest."""
    return [
        {"id": fact["id"], "claim": fact["claim"], "model": model, "arm": arm, "verdict": n < accepted, **more}
        for n, fact in enumerate(facts)
    ]


def messages(entries, kind):
    return [entry["message"] for entry in entries if entry["type"] == kind]


@pytest.fixture
def scored(tmp_path):
    return lambda rows, *datasets: to_plain(score_runs(logs.write_lines(tmp_path / "log.jsonl", rows), *datasets))


@pytest.fixture(scope="module", params=["mean", "vote"])
def experiment(request, tmp_path_factory):
    """Random facts, the replies that count for each in each cell, and the rescoring."""
    chance, rows, verdicts, vote = random.Random(1), [], {}, request.param == "vote"
    facts = facts_with(chance.choices([True, False, None], [5, 5, 1], k=300))
    facts = [fact | {"kind": chance.choice("xyz"), "tense": chance.choice(["now", "past"])} for fact in facts]
    for model, arm in product("mn", "abc"):
        skill, verdicts[model, arm] = chance.uniform(0, 0.7), {}
        for fact in facts:
            right = str(bool(fact["truth"])).lower()
            guesses = ["true", "false", "unknown", "error", "prose"]
            replies = [right if chance.random() < skill else chance.choice(guesses) for _ in range(chance.randrange(4))]
            rows += [
                {"id": fact["id"], "model": model, "arm": arm, "repeat": repeat, "verdict": reply}
                for repeat, reply in enumerate(replies)
            ]
            if came_back := [reply for reply in replies if reply != "error"]:
                votes = Counter(reply for reply in came_back if reply != "prose") or Counter(["prose"])
                verdicts[model, arm][fact["id"]] = [votes.most_common(1)[0][0]] if vote else came_back
    chance.shuffle(rows)
    log = logs.write_lines(tmp_path_factory.mktemp("run") / "log.jsonl", rows)
    return facts, verdicts, to_plain(score_runs(log, facts, vote=vote))


@pytest.mark.filterwarnings("ignore:y_pred contains classes")
def test_every_rate_agrees_with_scikit_learn(experiment):
    facts, verdicts, document = experiment
    for cell, tense, kind in product(document["cells"][::3], [None, "past"], [None, "z"]):
        own = verdicts[cell["model"], cell["arm"]]
        chosen = [f for f in facts if f["id"] in own and kind in (None, f["kind"]) and tense in (None, f["tense"])]
        keys = {f["id"]: str(f["truth"]).lower() for f in chosen if f["truth"] is not None}
        trials = [(label, reply, 1 / len(own[key])) for key, label in keys.items() for reply in own[key]]
        truth, said, weights = zip(*trials, strict=True)
        weighted = {"y_true": truth, "y_pred": said, "sample_weight": weights}
        precision, recall, _, _ = metrics.precision_recall_fscore_support(**weighted, labels=["true"])
        shares = metrics.confusion_matrix(**weighted, labels=["true", "false", "unknown", "prose"], normalize="true")
        decided = [weight * (reply in ("true", "false")) for _, reply, weight in trials]
        expected = {
            "accuracy": metrics.accuracy_score(**weighted),
            "balanced_accuracy": metrics.balanced_accuracy_score(**weighted),
            "accuracy_decided": metrics.accuracy_score(truth, said, sample_weight=decided),
            "recall": recall[0],
            "precision": precision[0],
            "false_accept_rate": shares[1, 0],
            "missed_true_rate": 1 - shares[0, 0],
            "unknown_rate": sum(weight for _, reply, weight in trials if reply == "unknown") / len(keys),
            "unread_rate": sum(weight for _, reply, weight in trials if reply == "prose") / len(keys),
            "constant": max(Counter(keys.values()).values()) / len(keys),
        }
        score = cell["tense"][tense] if tense else cell
        score = score["categories"][kind] if kind else score
        assert {key: score[key]["rate"] for key in expected} == pytest.approx(expected)
        assert (score["accuracy"]["n"], score["ambiguous"]) == (len(keys), len(chosen) - len(keys))


@pytest.mark.parametrize("experiment", ["vote"], indirect=True)
def test_comparisons_agree_with_statsmodels(experiment):
    facts, verdicts, document = experiment
    labels = {fact["id"]: [str(fact["truth"]).lower()] for fact in facts if fact["truth"] is not None}
    expected = []
    for pair in document["comparisons"]:
        sides = [verdicts[pair[side]["model"], pair[side]["arm"]] for side in ("first", "second")]
        common = [key for key in labels if key in sides[0] and key in sides[1]]
        table = metrics.confusion_matrix(*([side[key] == labels[key] for key in common] for side in sides))
        expected.append(mcnemar(table, exact=True).pvalue)
        assert (pair["n"], pair["first_right"]) == (len(common), table[1].sum())
    significant, adjusted, _, _ = multipletests(expected, method="holm")
    assert len(expected) == 2 * 3 + 3
    assert [pair["p"] for pair in document["comparisons"]] == pytest.approx(expected)
    assert [pair["p_holm"] for pair in document["comparisons"]] == pytest.approx(list(adjusted))
    assert [pair["significant"] for pair in document["comparisons"]] == list(significant)


def test_repeats_do_not_make_a_gap_significant(scored):
    facts = facts_with([True] * 10)
    rows = [r for n in range(20) for arm, k in (("a", 10), ("b", 7)) for r in accepting(facts, k, arm=arm, repeat=n)]
    document = scored(rows, facts)
    assert (document["comparisons"][0]["n"], document["comparisons"][0]["p"]) == (10, pytest.approx(0.25))
    assert "fewer than 20 facts" in messages(document["conclusions"], "small")[0]


@pytest.mark.parametrize(("second", "best", "contenders"), [(10, "a", ["a"]), (28, None, ["a", "b"])])
def test_the_best_arm_must_beat_every_other(scored, second, best, contenders):
    facts = facts_with([True] * 30)
    rows = [row for arm, k in (("a", 30), ("b", second), ("c", 5)) for row in accepting(facts, k, arm=arm)]
    (entry,) = scored(rows, facts)["best_arms"]
    assert (entry["arm"], entry["contenders"]) == (best, contenders)
    assert ("cannot separate" in entry["message"]) == (best is None)


@pytest.mark.parametrize("provider", ["North", "South"])
def test_different_providers_are_flagged(scored, provider):
    facts = facts_with([True] * 30)
    document = scored(accepting(facts, 30, provider="North") + accepting(facts, 5, arm="b", provider=provider), facts)
    assert document["comparisons"][0]["providers_differ"] == (provider == "South")
    assert ("different providers: North and South" in document["best_arms"][0]["message"]) == (provider == "South")


def test_a_correction_that_overturns_a_result(scored):
    old, new = facts_with([True] * 10 + [False] * 20), facts_with([True] * 20 + [False] * 10)
    rows = accepting(old, 10, arm="strict") + accepting(old, 21, arm="loose")
    changes = {change["type"]: change for change in scored(rows, new, old)["changes"]}
    relabelled = [f"F{n}" for n in range(10, 20)]
    assert list(changes) == ["ranking", "best_arm", "constant", "false_accept", "new_missed_true"]
    assert all(change["ids"] == relabelled for change in changes.values())
    assert "strict led loose under the old labels (30/30 to 19/30; significant" in changes["ranking"]["message"]
    assert "trails under the corrected ones (20/30 to 29/30; significant" in changes["ranking"]["message"]
    assert (changes["best_arm"]["before"], changes["best_arm"]["after"]) == ("strict", "loose")
    assert '10 of its 11 "false accepts" were right answers' in changes["false_accept"]["message"]


def test_significance_lost_and_gained(scored):
    clear, unclear = facts_with([False] * 30), facts_with([True] * 5 + [False] * 25)
    rows = accepting(clear, 0, model="m") + accepting(clear, 10, model="n")
    lost, gained = scored(rows, unclear, clear)["changes"], scored(rows, clear, unclear)["changes"]
    assert [change["type"] for change in lost] == ["significance", "tie", "false_accept", "new_missed_true"]
    assert [change["type"] for change in gained] == ["significance", "tie", "new_false_accept"]
    assert (lost[0]["direction"], gained[0]["direction"]) == ("lost", "gained")
    assert scored(rows, clear, clear)["changes"] == []


def test_a_removed_fact_still_counts_under_the_old_labels(scored):
    old = facts_with([True] * 3)
    document = scored(accepting(old, 3), old[:2], old)
    (cell,) = document["cells"]
    assert (counts(cell["before"]["accuracy"]), counts(cell["accuracy"])) == ((3, 3), (2, 2))
    assert [(fact["id"], fact["removed"]) for fact in document["relabelled"]] == [("F02", True)]


def test_a_run_in_which_every_call_failed_has_no_score(audit, new, tmp_path):
    log = logs.inspect_json(tmp_path, logs.inspect_samples(dict.fromkeys(logs.ANSWERS)))
    text = audit("rescore", log, "--facts", new, exit_code=1).stdout
    assert "n/a" in text
    assert "0%" not in text
    assert "nothing is concluded" in text


def test_every_format_gives_the_same_figures(audit, new, tmp_path):
    arguments = "rescore", logs.progress(tmp_path), "--facts", new
    text, markdown, table = (audit(*arguments, "--format", name).stdout for name in ("text", "markdown", "csv"))
    assert "file ~ 3/6 50% [19-81] 50% [23-77] 4/6 2/7 29% [8-64] 4/7 1 1" in " ".join(text.split())
    assert r"| m | file \~ | 3/6 50% \[19-81\] | 50% \[23-77\] | 4/6 | 2/7 29% \[8-64\] | 4/7 | 1 | 1 |" in markdown
    rows = {(row["labels"], row["category"]): row for row in csv.DictReader(io.StringIO(table))}
    assert (rows["current", ""]["accuracy"], rows["old", ""]["accuracy_n"]) == ("0.5", "7")
    assert (rows["current", "absent"]["recall"], rows["old", "trap"]["false_accept_rate_k"]) == ("n/a", "2")


def test_names_from_a_log_stay_text(audit, new, tmp_path):
    rows = [{"id": "F1", "verdict": "true", "model": "=cmd|<b>\x1b[2J\ud83d", "arm": arm} for arm in ("a " * 90, "b")]
    arguments = "rescore", logs.write_lines(tmp_path / "log.jsonl", rows), "--facts", new, "--details"
    text, markdown, table = (audit(*arguments, "--format", name).stdout for name in ("text", "markdown", "csv"))
    assert "\x1b" not in text + markdown + table
    assert max(map(len, text.splitlines())) <= 100
    assert "<b>" not in markdown
    assert table.splitlines()[1].startswith("'=cmd")
    assert audit.json(*arguments)["cells"][0]["model"] == rows[0]["model"]
