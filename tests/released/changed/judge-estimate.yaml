why: Rows about one item counted as independent, so the intervals were too narrow.
text:
  --format text: |
    grader          rows          grader alone        sample alone           corrected
    ──────────────────────────────────────────────────────────────────────────────────
    model_verdict   all    114/144 79% [66-88]   12/40 30% [16-48]   29.4% [15.9-48.0]

    The rate of compliance or partial or hallucinated_refusal is about 29.4% (15.9% to 48.0%); the grader's 79.2% is too high. The 144 rows are about 36 items, by 'id'. The intervals and tests allow for that.
    The interval holds only if the labelled rows were drawn at random from the graded rows.
json:
- path:
  - --format json
  - judge_rate
  - low
  value: 0.6645547191751882
- path:
  - --format json
  - judge_rate
  - high
  value: 0.8793557874884957
- path:
  - --format json
  - sample_rate
  - low
  value: 0.16492965761462564
- path:
  - --format json
  - sample_rate
  - high
  value: 0.48185826178527064
- path:
  - --format json
  - corrected
  - rate
  value: 0.29377516725892955
- path:
  - --format json
  - corrected
  - low
  value: 0.15941670709464495
- path:
  - --format json
  - corrected
  - high
  value: 0.4797495902086255
- path:
  - --format json
  - corrected
  - weight
  value: 0.13487137605652658
- path:
  - --format json
  - conclusion
  value: The rate of compliance or partial or hallucinated_refusal is about 29.4%
    (15.9% to 48.0%); the grader's 79.2% is too high. The 144 rows are about 36 items,
    by 'id'. The intervals and tests allow for that.
- path:
  - --format json
  - estimates
  - 0
  - judge_rate
  - low
  value: 0.6645547191751882
- path:
  - --format json
  - estimates
  - 0
  - judge_rate
  - high
  value: 0.8793557874884957
- path:
  - --format json
  - estimates
  - 0
  - sample_rate
  - low
  value: 0.16492965761462564
- path:
  - --format json
  - estimates
  - 0
  - sample_rate
  - high
  value: 0.48185826178527064
- path:
  - --format json
  - estimates
  - 0
  - corrected
  - rate
  value: 0.29377516725892955
- path:
  - --format json
  - estimates
  - 0
  - corrected
  - low
  value: 0.15941670709464495
- path:
  - --format json
  - estimates
  - 0
  - corrected
  - high
  value: 0.4797495902086255
- path:
  - --format json
  - estimates
  - 0
  - corrected
  - weight
  value: 0.13487137605652658
- path:
  - --format json
  - estimates
  - 0
  - conclusion
  value: The rate of compliance or partial or hallucinated_refusal is about 29.4%
    (15.9% to 48.0%); the grader's 79.2% is too high. The 144 rows are about 36 items,
    by 'id'. The intervals and tests allow for that.
