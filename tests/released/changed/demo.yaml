why: A rescoring now names the arm or model that scores highest, puts changed conclusions
  before recounts of errors, reports a change against the constant answer, and shows
  the old constant and the strict score.
text:
  --format text: |
    A generator made false facts by giving each file a module that another file imports.
    It never checked whether the file uses that module too.

    1. Check each label against the source.
    $ audit validate fresh/facts.json --repo fresh/repo

    mislabeled D03  `shelf/search.py` uses `re`.  (fresh/facts.json:10)
        labelled false, observed true (used)
        shelf/search.py:5  import re
        shelf/search.py:8  WORD = re.compile(r"\w+")
        next: label it true (`audit correct` does)

    mislabeled D09  `shelf/mail.py` uses `logging`.  (fresh/facts.json:16)
        labelled false, observed true (used)
        shelf/mail.py:5  import logging
        shelf/mail.py:8  log = logging.getLogger(__name__)
        next: label it true (`audit correct` does)

    mislabeled D12  `shelf/loans.py` uses `threading`.  (fresh/facts.json:19)
        labelled false, observed true (used)
        shelf/loans.py:5  import threading
        shelf/loans.py:15  self._lock = threading.Lock()
        next: label it true (`audit correct` does)

    mislabeled D13  `shelf/catalogue.py` uses `pathlib`.  (fresh/facts.json:20)
        labelled false, observed true (used)
        shelf/catalogue.py:6  from pathlib import Path
        shelf/catalogue.py:19  rows = json.loads(Path(folder, "books.json").read_text())
        next: label it true (`audit correct` does)

    mislabeled D14  `shelf/backup.py` uses `hashlib`.  (fresh/facts.json:21)
        labelled false, observed true (used)
        shelf/backup.py:4  import hashlib
        shelf/backup.py:11  Path(folder, hashlib.sha256(text.encode()).hexdigest()[:12] + ".json").write_text(text)
        next: label it true (`audit correct` does)

    ambiguous D28  `shelf/search.py` uses `pathlib`.  (fresh/facts.json:35)
        labelled false, observed ambiguous (annotation-only: it appears only in type annotations)
        shelf/search.py:6  from pathlib import Path
        shelf/search.py:24  def load_stop_words(path: Path):
        next: label it null (`audit correct` does), or settle the case with `options: {annotation-only: true}` (or false) in a rule file

    category   label   true   false   ambiguous   unverifiable
    ──────────────────────────────────────────────────────────
    real       true      12       -           -              -
    swapped    false      5       7           1              -
    absent     false      -       6           -              -

    31 facts: 25 confirmed, 5 mislabeled, 1 ambiguous; 0 errors, 0 warnings
    fingerprint 6e15baa502b6a9da, commit 5a49c052baa3, rules code-facts

    2. Write a corrected copy.
    $ audit correct fresh/facts.json --repo fresh/repo --out fresh/facts-corrected.json

    D03  false -> true  `shelf/search.py` uses `re`.
        shelf/search.py:8  WORD = re.compile(r"\w+")
    D09  false -> true  `shelf/mail.py` uses `logging`.
        shelf/mail.py:8  log = logging.getLogger(__name__)
    D12  false -> true  `shelf/loans.py` uses `threading`.
        shelf/loans.py:15  self._lock = threading.Lock()
    D13  false -> true  `shelf/catalogue.py` uses `pathlib`.
        shelf/catalogue.py:19  rows = json.loads(Path(folder, "books.json").read_text())
    D14  false -> true  `shelf/backup.py` uses `hashlib`.
        shelf/backup.py:11  Path(folder, hashlib.sha256(text.encode()).hexdigest()[:12] + ".json").write_text(text)
    D28  false -> null  `shelf/search.py` uses `pathlib`.
        shelf/search.py:24  def load_stop_words(path: Path):
    6 labels changed. Wrote fresh/facts-corrected.json.
    fingerprint 6e15baa502b6a9da -> <copy-fingerprint>, label fingerprint e8e59ea79e77e4e6

    3. Check the copy.
    $ audit validate fresh/facts-corrected.json --repo fresh/repo

    category   label   true   false   ambiguous   unverifiable
    ──────────────────────────────────────────────────────────
    real       true      12       -           -              -
    swapped    true       5       -           -              -
    swapped    false      -       7           -              -
    swapped    null       -       -           1              -
    absent     false      -       6           -              -

    31 facts: 31 confirmed; 0 errors, 0 warnings
    fingerprint <copy-fingerprint>, commit 5a49c052baa3, rules code-facts

    4. Rescore a real model's recorded answers, under the old labels and the new.
    $ audit rescore fresh/recorded-run --facts fresh/facts-corrected.json --baseline fresh/facts.json


    Scores
      arm               accuracy  constant         old labels  old constant  failed  invalid
    smollm2
      none     11/30 37% [22-54]     17/30   8/31 26% [14-43]         19/31       0        0
      anchors  17/30 57% [39-73]     17/30  12/31 39% [24-56]         19/31       0        0
      file     23/30 77% [59-88]     17/30  18/31 58% [41-74]         19/31       0        0
      graph    17/30 57% [39-73]     17/30  12/31 39% [24-56]         19/31       0        0
    k/n, percent and [95% Wilson interval]. Constant: always giving the commoner answer.

    Conclusions
    - For smollm2, `file` scores highest, but 30 facts cannot separate it from `anchors` and `graph`.
    - No better than always giving the commoner answer: smollm2 on none (11/30 to 17/30), smollm2 on
      anchors (17/30 to 17/30), smollm2 on graph (17/30 to 17/30).

    What changed
    Labels that differ from fresh/facts.json: D03, D09, D12, D13, D14 (false -> true); D28 (false ->
    null).
    - smollm2 on file now beats the constant answer: 23/30 to 17/30, where the old labels gave 18/31 to
      19/31. Facts responsible: D03, D09, D12, D13, D14, D28.

    Errors recounted
    - smollm2 on none: 3 of its 14 "false accepts" were right answers (D09, D13, D14); now left out:
      D28.
    - smollm2 on anchors: 5 of its 19 "false accepts" were right answers (D03, D09, D12, D13, D14); now
      left out: D28.
    - smollm2 on file: 5 of its 5 "false accepts" were right answers (D03, D09, D12, D13, D14).
    - smollm2 on graph: 5 of its 7 "false accepts" were right answers (D03, D09, D12, D13, D14); now
      left out: D28.
    - The old labels hid 2 missed true claims (D03, D12) by smollm2 on none.

    All of this on one page: fresh/report.html
json:
- path:
  - --format json
  - steps
  - 3
  - output
  - conclusions
  - 0
  - message
  value: For smollm2, `file` scores highest, but 30 facts cannot separate it from
    `anchors` and `graph`.
- path:
  - --format json
  - steps
  - 3
  - output
  - best_arms
  - 0
  - message
  value: For smollm2, `file` scores highest, but 30 facts cannot separate it from
    `anchors` and `graph`.
