why: A rescoring now names the arm or model that scores highest, puts changed conclusions
  before recounts of errors, reports a change against the constant answer, and shows
  the old constant and the strict score.
text:
  --format text: |
    run: 186 of 186 trials done, 0 reused. 186 calls in <duration>.

    Scores
      arm                  accuracy  constant  failed  invalid
    scripted
      none        15/30 50% [33-67]     17/30       0        0
      anchors     16/30 53% [36-70]     17/30       0        0
      file        17/30 57% [39-73]     17/30       0        0
      graph       17/30 57% [39-73]     17/30       0        0
      file+graph  20/30 67% [49-81]     17/30       0        0
      graph+git   13/30 43% [27-61]     17/30       0        0
    k/n, percent and [95% Wilson interval]. Constant: always giving the commoner answer.

    Conclusions
    - For scripted, `file+graph` scores highest, but 30 facts cannot separate it from `none`, `anchors`,
      `file`, `graph` and `graph+git`.
    - No better than always giving the commoner answer: scripted on none (15/30 to 17/30), scripted on
      anchors (16/30 to 17/30), scripted on file (17/30 to 17/30), scripted on graph (17/30 to 17/30),
      scripted on graph+git (13/30 to 17/30).
json:
- path:
  - --format json
  - scores
  - conclusions
  - 0
  - message
  value: For scripted, `file+graph` scores highest, but 30 facts cannot separate it
    from `none`, `anchors`, `file`, `graph` and `graph+git`.
- path:
  - --format json
  - scores
  - best_arms
  - 0
  - message
  value: For scripted, `file+graph` scores highest, but 30 facts cannot separate it
    from `none`, `anchors`, `file`, `graph` and `graph+git`.
