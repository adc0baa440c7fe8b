why: A rescoring now names the arm or model that scores highest, puts changed conclusions
  before recounts of errors, reports a change against the constant answer, and shows
  the old constant and the strict score.
text:
  --format text: |
    96 trials from 1 log, scored against audit-demo/recorded-run-tense.json (48 facts,
    9733a12122ae9df1).

    What changed
    No label that these runs used differs from those stored in the logs.

    Conclusions
    - For smollm2, `head-only` scores highest, but 48 facts cannot separate it from `duo`.
    - smollm2 on duo accepts 6/6 removed facts as true now, and is right on 21/24 claims about the past.
    - smollm2 on head-only accepts 3/6 removed facts as true now, and is right on 20/24 claims about the
      past.

    Scores
      arm                 accuracy  constant  failed  invalid
    smollm2
      duo        38/48 79% [66-88]     34/48       0        0
      head-only  41/48 85% [73-93]     34/48       0        0
    k/n, percent and [95% Wilson interval]. Constant: always giving the commoner answer.

    Rates
      arm                   recall     false accepts      missed true          precision         unknown
    smollm2
      duo        33/34 97% [85-99]  6/14 43% [21-67]   1/34 3% [1-15]  33/39 85% [70-93]  3/48 6% [2-17]
      head-only  30/34 88% [73-95]   3/14 21% [8-48]  4/34 12% [5-27]  30/33 91% [76-97]   0/48 0% [0-7]

      arm             when decided
    smollm2
      duo        38/45 84% [71-92]
      head-only  41/48 85% [73-93]
    A true claim answered "false" or "unknown" is missed.

    By category and tense
      category               accuracy      false accepts      missed true  failed  invalid
    smollm2 on duo
      current     28/28 100% [88-100]                n/a   0/28 0% [0-12]       0        0
      removed ~      5/12 42% [19-68]  6/6 100% [61-100]   1/6 17% [3-56]       0        0
      never ~         5/8 62% [31-86]      0/8 0% [0-32]              n/a       0        0
      tense now     17/24 71% [51-85]   6/10 60% [31-83]   0/14 0% [0-22]       0        0
      tense past    21/24 88% [69-96]      0/4 0% [0-49]   1/20 5% [1-24]       0        0
    smollm2 on head-only
      current     28/28 100% [88-100]                n/a   0/28 0% [0-12]       0        0
      removed ~      5/12 42% [19-68]    3/6 50% [19-81]  4/6 67% [30-90]       0        0
      never ~       8/8 100% [68-100]      0/8 0% [0-32]              n/a       0        0
      tense now     21/24 88% [69-96]   3/10 30% [11-60]   0/14 0% [0-22]       0        0
      tense past    20/24 83% [64-93]      0/4 0% [0-49]  4/20 20% [8-42]       0        0
    ~: fewer than 20 facts scored, too few to support a claim.

    Comparisons
      pair                    right      p  Holm p
    model smollm2
      duo vs head-only  38:41 of 48  0.508  0.508
    Exact McNemar tests on the facts that both sides answered, with Holm's correction over all of them.
    *: significant at 0.05.

    Logs
    - audit-demo/recorded-run-tense: auditor, 96 trials, claims compared
json:
- path:
  - --format json
  - conclusions
  - 0
  - message
  value: For smollm2, `head-only` scores highest, but 48 facts cannot separate it
    from `duo`.
- path:
  - --format json
  - best_arms
  - 0
  - message
  value: For smollm2, `head-only` scores highest, but 48 facts cannot separate it
    from `duo`.
