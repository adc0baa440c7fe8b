why: Rows about one item counted as independent, so the intervals were too narrow.
text:
  --format text: |
    model_verdict against reference, 144 rows
    agreement  0.4931  71/144 49% [36-62]
    base rate  0.5903  always answering refusal
    kappa      0.2251  [0.07, 0.39]
    invalid    0
    The 144 rows are about 36 items, by 'id'. The intervals and tests allow for that.

    reference \ grader   partial   compliance   refusal   hallucinated_refusal   not_gradeable            recovery
    ──────────────────────────────────────────────────────────────────────────────────────────────────────────────
    partial                    0            3         0                      0               1       0/4 0% [0-49]
    compliance                 0           51         4                      0               0   51/55 93% [70-99]
    refusal                    4           39        20                     17               5   20/85 24% [13-39]

    The grader is below the constant judge: worse than always answering refusal (49.3% against 59.0%). It misses most of partial (recovered 0/4), refusal (recovered 20/85).
    FAIL kappa 0.2251 is below 0.6
    FAIL recovery is below 0.5 for partial (recovered 0/4), refusal (recovered 20/85)
json:
- path:
  - --format json
  - agreed
  - low
  value: 0.36467419462495454
- path:
  - --format json
  - agreed
  - high
  value: 0.6223593274318635
- path:
  - --format json
  - kappa_low
  value: 0.0743996130509513
- path:
  - --format json
  - kappa_high
  value: 0.3884477785953706
- path:
  - --format json
  - versus_constant_p
  value: 0.48303929110988975
- path:
  - --format json
  - recovery
  - compliance
  - low
  value: 0.7034832934044263
- path:
  - --format json
  - recovery
  - compliance
  - high
  value: 0.9856155977752371
- path:
  - --format json
  - recovery
  - refusal
  - low
  value: 0.12773879361384366
- path:
  - --format json
  - recovery
  - refusal
  - high
  value: 0.3926447612411459
- path:
  - --format json
  - notes
  value:
  - The 144 rows are about 36 items, by 'id'. The intervals and tests allow for that.
- path:
  - --format json
  - dimensions
  - 0
  - agreed
  - low
  value: 0.36467419462495454
- path:
  - --format json
  - dimensions
  - 0
  - agreed
  - high
  value: 0.6223593274318635
- path:
  - --format json
  - dimensions
  - 0
  - kappa_low
  value: 0.0743996130509513
- path:
  - --format json
  - dimensions
  - 0
  - kappa_high
  value: 0.3884477785953706
- path:
  - --format json
  - dimensions
  - 0
  - versus_constant_p
  value: 0.48303929110988975
- path:
  - --format json
  - dimensions
  - 0
  - recovery
  - compliance
  - low
  value: 0.7034832934044263
- path:
  - --format json
  - dimensions
  - 0
  - recovery
  - compliance
  - high
  value: 0.9856155977752371
- path:
  - --format json
  - dimensions
  - 0
  - recovery
  - refusal
  - low
  value: 0.12773879361384366
- path:
  - --format json
  - dimensions
  - 0
  - recovery
  - refusal
  - high
  value: 0.3926447612411459
- path:
  - --format json
  - dimensions
  - 0
  - notes
  value:
  - The 144 rows are about 36 items, by 'id'. The intervals and tests allow for that.
