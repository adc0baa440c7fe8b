"""What is done in batches, or packed, for a large set gives the same result as for a small one."""

import hashlib
import json
import random
from collections import defaultdict
from itertools import count

import pytest

from auditor.datasets.fingerprints import fingerprint
from auditor.quality import copies, shortcuts
from auditor.quality.leak_choices import choice_leaks
from tests.support.items import load_any


@pytest.mark.parametrize("size", [0, 1, 1000, 1001, 2500])
def test_a_fingerprint_is_the_hash_of_the_whole_list(size):
    rows = [{"b": [row, None], "a": "é"} for row in range(size)]
    whole = json.dumps(rows, sort_keys=True, ensure_ascii=False)
    assert fingerprint(rows) == hashlib.sha256(whole.encode()).hexdigest()[:16]


def test_telling_words_are_learnt_alike_in_batches(monkeypatch):
    chance, rows = random.Random(0), []
    for row in range(200):
        choices = [f"w{chance.randrange(10, 99)} w{chance.randrange(10, 99)} w{row}x{at}" for at in range(4)]
        key = chance.randrange(4)
        choices[key] = chance.choice(["yes", "w11", "w12"]) + choices[key][3:]
        rows.append({"question": f"Which is {row}?", "choices": choices, "answer": "ABCD"[key]})
    items = load_any(rows).rows
    whole = choice_leaks(items)
    monkeypatch.setattr(shortcuts, "_BATCH", 30)
    assert "words" in [each.details["signal"] for each in whole] and choice_leaks(items) == whole


# Words are packed as characters: these cross the surrogates, and the last character that there is.
@pytest.mark.parametrize("first", [1, 0xD800 - 5, 0xDC00 - 5, 0x110000 - 15])
def test_copies_are_found_however_many_words_there_are(monkeypatch, first):
    def start(self):
        self._numbers, self._passages = defaultdict(count(first).__next__), {}

    monkeypatch.setattr(copies._Vocabulary, "__init__", start)
    others = [" ".join(f"{name}{at}" for at in range(10)) for name in "ab"]
    own = [others[1], others[0].replace("a3", "new"), others[1].replace("b3", "a3"), "c1 c2 c3 c4 c5 c6 c7"]
    found = copies.find_copies(*([(text, (), "", ["7"]) for text in side] for side in (own, others)))
    assert found == [(0, 1, ""), (1, 0, "but for 1 word"), (2, 1, "but for 1 word")]
