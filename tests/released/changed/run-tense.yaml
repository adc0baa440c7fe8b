why: A rescoring now names the arm or model that scores highest, puts changed conclusions
  before recounts of errors, reports a change against the constant answer, and shows
  the old constant and the strict score.
text:
  --format text: |
    run: 96 of 96 trials done, 0 reused. 96 calls in <duration>.

    Scores
      arm                 accuracy  constant  failed  invalid
    scripted
      duo        21/48 44% [31-58]     34/48       0        0
      head-only  26/48 54% [40-67]     34/48       0        0
    k/n, percent and [95% Wilson interval]. Constant: always giving the commoner answer.

    Conclusions
    - For scripted, `head-only` scores highest, but 48 facts cannot separate it from `duo`.
    - scripted on duo accepts 4/6 removed facts as true now, and is right on 14/24 claims about the
      past.
    - scripted on head-only accepts 3/6 removed facts as true now, and is right on 14/24 claims about
      the past.
    - No better than always giving the commoner answer: scripted on duo (21/48 to 34/48), scripted on
      head-only (26/48 to 34/48).

    Tense
    model      arm         removed, accepted now           right now   right in the past
    ────────────────────────────────────────────────────────────────────────────────────
    scripted   duo               4/6 67% [30-90]    7/24 29% [15-49]   14/24 58% [39-76]
    scripted   head-only         3/6 50% [19-81]   12/24 50% [31-69]   14/24 58% [39-76]
json:
- path:
  - --format json
  - scores
  - conclusions
  - 0
  - message
  value: For scripted, `head-only` scores highest, but 48 facts cannot separate it
    from `duo`.
- path:
  - --format json
  - scores
  - best_arms
  - 0
  - message
  value: For scripted, `head-only` scores highest, but 48 facts cannot separate it
    from `duo`.
