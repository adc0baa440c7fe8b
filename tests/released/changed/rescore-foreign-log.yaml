why: A rescoring now names the arm or model that scores highest, puts changed conclusions
  before recounts of errors, reports a change against the constant answer, and shows
  the old constant and the strict score.
text:
  --format text: |
    4 trials from 1 log, scored against loans.csv (2 facts, 3db603bd3feeb686).

    What changed
    No label that these runs used differs from those stored in the logs.

    Conclusions
    - On default, `loose` scores highest, but 2 facts cannot separate it from `strict`.
    - In 1 of 1 comparison between models, the data cannot separate the two.
    - No better than always giving the commoner answer: loose on default (2/2 to 2/2), strict on default
      (1/2 to 2/2).
    - Too small to support a claim, with fewer than 20 facts scored: loose on default, strict on
      default.

    Scores
      arm                 accuracy  constant  failed  invalid
    loose
      default ~  2/2 100% [34-100]       2/2       0        0
    strict
      default ~     1/2 50% [9-91]       2/2       0        0
    k/n, percent and [95% Wilson interval]. Constant: always giving the commoner answer. ~: fewer than
    20 facts scored, too few to support a claim.

    Rates
      arm                   recall  false accepts     missed true          precision        unknown
    loose
      default ~  2/2 100% [34-100]            n/a   0/2 0% [0-66]  2/2 100% [34-100]  0/2 0% [0-66]
    strict
      default ~     1/2 50% [9-91]            n/a  1/2 50% [9-91]  1/1 100% [21-100]  0/2 0% [0-66]

      arm             when decided
    loose
      default ~  2/2 100% [34-100]
    strict
      default ~     1/2 50% [9-91]
    A true claim answered "false" or "unknown" is missed.

    Comparisons
      pair                right      p  Holm p
    arm default
      loose vs strict  2:1 of 2  1.000  1.000
    Exact McNemar tests on the facts that both sides answered, with Holm's correction over all of them.
    *: significant at 0.05.

    Logs
    - answers.csv: table, 4 trials, joined by id alone
json:
- path:
  - --format json
  - conclusions
  value:
  - type: best_model
    message: On default, `loose` scores highest, but 2 facts cannot separate it from
      `strict`.
  - type: difference
    message: In 1 of 1 comparison between models, the data cannot separate the two.
  - type: constant
    message: 'No better than always giving the commoner answer: loose on default (2/2
      to 2/2), strict on default (1/2 to 2/2).'
  - type: small
    message: 'Too small to support a claim, with fewer than 20 facts scored: loose
      on default, strict on default.'
