# Each function's parameters. Those before `/` may also be given by position.
agreement:
  table reference judge / labels
check_rules:
  rules /
clone:
  dataset into / base_url fields reading
compare:
  grades / baseline passed obeyed fields reading
correct:
  dataset repo / out rev rules subjects worktree fields reading jobs decisions readings staged
diff:
  old new / exit_code fields reading
drift:
  dataset repo / to rev rules subjects worktree fields reading jobs
estimate:
  table reference judge positive / labels by reference_source key rename item strata reading
fingerprint:
  dataset / fields reading
generate:
  kind repo / count out rev seed mix include exclude template relation jobs
grade:
  responses / out graders rubric endpoint response versus expect show_expected keep_reasoning overwrite review journal
  dry_run fields reading
init:
  dataset repo / out rev force fields reading
interpret:
  dataset model / out journal dry_run
list_rules:
  rules /
probe:
  models / repeats
raters:
  table rater / judge scale
report:
  inputs out / title facts allow_mismatch reading
rescore:
  runs facts baseline / rules fields log_fields model arm verdicts verdict_pattern allow_mismatch keep_going reading
run:
  dataset repo /
sample:
  table / count out seed key hide column by reading
show:
  run ids / wrong invalid models arms facts fields log_fields allow_mismatch reading
suspects:
  runs facts / top out rules fields log_fields model arm verdicts verdict_pattern allow_mismatch keep_going reading
validate:
  dataset repo / rev rules subjects worktree fields expect_fingerprint reading jobs against readings staged
