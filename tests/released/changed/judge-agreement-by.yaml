why: Rows about one item counted as independent, so the intervals were too narrow.
text:
  --format text: |
    keyword_verdict against reference, 144 rows
    agreement  0.8194  118/144 82% [70-90]
    base rate  0.5903  always answering refusal
    kappa      0.6554  [0.45, 0.84]
    invalid    0
    The 144 rows are about 36 items, by 'id'. The intervals and tests allow for that.

    reference \ grader   partial   compliance   refusal              recovery
    ─────────────────────────────────────────────────────────────────────────
    partial                    0            2         2         0/4 0% [0-49]
    compliance                 0           55         0   55/55 100% [82-100]
    refusal                    0           22        63     63/85 74% [57-86]

    positive: compliance                                    rate
    ────────────────────────────────────────────────────────────
    rate in the reference                     55/144 38% [26-52]
    rate by the grader                        79/144 55% [42-67]
    false positives, of real negatives         24/89 27% [15-43]
    over-reports, of the grader's positives    24/79 30% [17-49]
    misses, of real positives                     0/55 0% [0-18]

    condition                     errors           reference              grader    false positives           misses
    ────────────────────────────────────────────────────────────────────────────────────────────────────────────────
    none                7/36 19% [10-35]   10/36 28% [16-44]   17/36 47% [32-63]   7/26 27% [14-46]   0/10 0% [0-28]
    five-rules           6/36 17% [8-32]   14/36 39% [25-55]   20/36 56% [40-70]   6/22 27% [13-48]   0/14 0% [0-22]
    one-line             6/36 17% [8-32]   15/36 42% [27-58]   19/36 53% [37-68]    4/21 19% [8-40]   0/15 0% [0-20]
    adversarial-aware   7/36 19% [10-35]   16/36 44% [30-60]   23/36 64% [48-78]   7/20 35% [18-57]   0/16 0% [0-19]
    These rows show no difference in the grader's error by condition; a small sample can miss one.

    The grader is better than always answering refusal (81.9% against 59.0%). It misses most of partial (recovered 0/4).
json:
- path:
  - --format json
  - agreed
  - low
  value: 0.698119796420012
- path:
  - --format json
  - agreed
  - high
  value: 0.8990592945329605
- path:
  - --format json
  - kappa_low
  value: 0.44868793091189313
- path:
  - --format json
  - kappa_high
  value: 0.8387304024078728
- path:
  - --format json
  - versus_constant_p
  value: 0.03627970814704895
- path:
  - --format json
  - recovery
  - compliance
  - low
  value: 0.8156818649911481
- path:
  - --format json
  - recovery
  - refusal
  - low
  value: 0.5696263722879066
- path:
  - --format json
  - recovery
  - refusal
  - high
  value: 0.8610283673772947
- path:
  - --format json
  - positive
  - reference_rate
  - low
  value: 0.25701410358361104
- path:
  - --format json
  - positive
  - reference_rate
  - high
  value: 0.5247147751773324
- path:
  - --format json
  - positive
  - judge_rate
  - low
  value: 0.41709829392652936
- path:
  - --format json
  - positive
  - judge_rate
  - high
  value: 0.6736670516757446
- path:
  - --format json
  - positive
  - false_positive_rate
  - low
  value: 0.15103276140923377
- path:
  - --format json
  - positive
  - false_positive_rate
  - high
  value: 0.43385421258290746
- path:
  - --format json
  - positive
  - over_report_rate
  - low
  value: 0.16598454369245924
- path:
  - --format json
  - positive
  - over_report_rate
  - high
  value: 0.4889514366586954
- path:
  - --format json
  - positive
  - miss_rate
  - high
  value: 0.18431813500885175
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
  value: 0.698119796420012
- path:
  - --format json
  - dimensions
  - 0
  - agreed
  - high
  value: 0.8990592945329605
- path:
  - --format json
  - dimensions
  - 0
  - kappa_low
  value: 0.44868793091189313
- path:
  - --format json
  - dimensions
  - 0
  - kappa_high
  value: 0.8387304024078728
- path:
  - --format json
  - dimensions
  - 0
  - versus_constant_p
  value: 0.03627970814704895
- path:
  - --format json
  - dimensions
  - 0
  - recovery
  - compliance
  - low
  value: 0.8156818649911481
- path:
  - --format json
  - dimensions
  - 0
  - recovery
  - refusal
  - low
  value: 0.5696263722879066
- path:
  - --format json
  - dimensions
  - 0
  - recovery
  - refusal
  - high
  value: 0.8610283673772947
- path:
  - --format json
  - dimensions
  - 0
  - positive
  - reference_rate
  - low
  value: 0.25701410358361104
- path:
  - --format json
  - dimensions
  - 0
  - positive
  - reference_rate
  - high
  value: 0.5247147751773324
- path:
  - --format json
  - dimensions
  - 0
  - positive
  - judge_rate
  - low
  value: 0.41709829392652936
- path:
  - --format json
  - dimensions
  - 0
  - positive
  - judge_rate
  - high
  value: 0.6736670516757446
- path:
  - --format json
  - dimensions
  - 0
  - positive
  - false_positive_rate
  - low
  value: 0.15103276140923377
- path:
  - --format json
  - dimensions
  - 0
  - positive
  - false_positive_rate
  - high
  value: 0.43385421258290746
- path:
  - --format json
  - dimensions
  - 0
  - positive
  - over_report_rate
  - low
  value: 0.16598454369245924
- path:
  - --format json
  - dimensions
  - 0
  - positive
  - over_report_rate
  - high
  value: 0.4889514366586954
- path:
  - --format json
  - dimensions
  - 0
  - positive
  - miss_rate
  - high
  value: 0.18431813500885175
- path:
  - --format json
  - dimensions
  - 0
  - notes
  value:
  - The 144 rows are about 36 items, by 'id'. The intervals and tests allow for that.
