"""Made-up quizzes, with their keys before and after a correction, and a scripted reply to each question."""

import json
from pathlib import Path

HERE = Path(__file__).parent
COLOURS = ["red", "a long dark shade of green", "bleu foncé éclatant", "pale grey"]

# The key, the corrected key and the reply.
_TOWNS = [
    ("Olm", "Olm", "Olm"),
    ("Port Arden", "Port Arden", "It is port arden."),
    ("Wick", "Wick", "Wick, or so I believe"),
    ("Dunmere", "Dunmere", "Ashby"),
    ("Eastholm", "Eastholm", "ANSWER: Eastholm"),
    ("Ley", "Ley", "Bexley"),
    ("Farrow", "Farrow", "I cannot say."),
    ("Gale Bay", "Gale Bay", "the Gale Bay"),
    ("Harn", "Ister", "Ister"),
    ("Jarl", "Kell", "Jarl"),
    ("Lund", "New Marsh", "new marsh."),
    ("Norr", "Oster Quay", "Oster Quay is the town"),
    ("Pell", "Quarn", "Not Pell.\nANSWER: quarn"),
    ("Old Rye", "Rye", "Rye"),
]
_SUMS = [
    ("12", "12", "So there are 12.\n#### 12"),
    ("1,200", "1,200", "That makes $1,200"),
    ("7", "7", "The answer is 7, after 2 steps"),
    ("5", "5", "#### 25"),
    ("9", "9", "No idea."),
    ("40", "40", "#### 40.0"),
    ("3", "4", "3 + 1 = 4\n#### 4"),
    ("8", "6", "#### 8"),
    ("15", "2,500", "It is 2500."),
    ("21", "30", "The answer is 30, after 2 steps"),
]
_LETTERS = [
    *[("A", "A", "A"), ("B", "B", "B"), ("C", "C", "A"), ("D", "D", "?"), ("B", "B", "B"), ("C", "C", "C")],
    *[("A", "B", "B"), ("C", "D", "C"), ("D", "A", "?"), ("B", "C", "C"), ("A", "D", "B")],
]
_SETS = [
    *[("AC", "AC", "A,C"), ("BD", "BD", "D, B"), ("AB", "AB", "A"), ("C", "C", "C"), ("ABD", "ABD", "A,B,D")],
    *[("AC", "AD", "A,D"), ("BC", "B", "B,C"), ("A", "AB", "A,B")],
]
_ALIASES = [
    *[([f"Olm {n}", f"Olmport {n}"],) * 2 + (reply,) for n, reply in enumerate(["Olm 0", "olmport 1", "Wick"])],
    (["St. Ann's", "Annby"], ["St. Ann's", "Annby"], "St. Ann's"),
    (["Harn", "Harnby"], ["Harn", "Harnby", "Ister"], "Ister"),
    (["Jarl", "Kell"], ["Jarl"], "Kell"),
    (["Lund", "Lundby"], ["Marsh", "Marshby"], "Marshby"),
]
_FLAGS = [
    *[(True, True, "yes"), (False, False, "no"), (True, True, "no"), (False, False, "No."), (True, True, "yes")],
    *[(True, False, "no"), (False, True, "no"), (False, True, "Yes!")],
]
QUIZZES = {
    "towns": ("Which town has harbour {}?", _TOWNS),
    "sums": ("How many nails are in crate {}?", _SUMS),
    "colours": ("What colour is crate {}?", _LETTERS),
    "sets": ("Which colours are on crate {}?", _SETS),
    "aliases": ("What is the town of pier {} called?", _ALIASES),
    "flags": ("Is crate {} sealed?", _FLAGS),
}


def items(quiz, corrected):
    question, rows = QUIZZES[quiz]
    choices = {"choices": COLOURS} if quiz in ("colours", "sets") else {}
    return [{"question": question.format(n), **choices, "answer": row[corrected]} for n, row in enumerate(rows)]


def scripted(prompt):
    """The number of the last question in the prompt, its corrected key and its reply."""
    asked = [
        (prompt.rfind(question.format(n)), n, row[1], row[2])
        for question, rows in QUIZZES.values()
        for n, row in enumerate(rows)
    ]
    return max(asked, key=lambda found: found[0])[1:]


def save_scores(folder, quiz, before, after):
    """What the harness itself gave with each set of keys."""
    text = json.dumps({"quiz": quiz, "before": before, "after": after}, indent=1)
    (folder.parent / f"{folder.name}.json").write_text(text + "\n")
