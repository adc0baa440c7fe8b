# A command line, its exit status, and those keys of its JSON that the manual shows.
validate-clean:
  command: validate audit-demo/facts-corrected.json {repo} --expect-fingerprint e8e59ea79e77e4e6
  exit: 0
  keys:
    ok commit dataset.fingerprint dataset.claim_fingerprint dataset.label_fingerprint facts.id facts.claim facts.label
    facts.observed facts.status facts.witnesses.path facts.witnesses.line facts.witnesses.text findings summary
validate-sentences:
  command: validate claims.csv {repo}
  exit: 1
  keys: ok causes facts.clauses
validate-stale:
  command: validate loans.csv {repo} --rev main
  exit: 1
validate-past:
  command: validate past.csv {repo}
  exit: 0
  keys:
    facts.history.last_held facts.history.moved_to facts.history.removed_by.commit facts.history.removed_by.date
    facts.history.removed_by.subject
validate-references:
  command: validate notes.md {repo}
  exit: 1
  keys: references.text references.status references.id references.line references.commit references.path
validate-tasks:
  command: validate tasks.yaml {repo}
  exit: 1
  keys: coverage
validate-items:
  command: validate audit-demo/draft-quiz.jsonl
  exit: 1
  keys: findings.rule findings.severity findings.message findings.ids findings.field
validate-scenarios:
  command: validate audit-demo/scenarios.csv --rules scenarios
  exit: 0
validate-missing-file:
  command: validate absent.json
  exit: 2
correct:
  command: correct audit-demo/facts.json {repo} --out copy.json
  exit: 0
  keys: changes.id changes.before changes.after
correct-references:
  command: correct notes.md {repo} --out copy.md
  exit: 1
  keys: references.text references.status references.id references.line references.commit references.path
drift:
  command: drift loans.csv {repo} --to main
  exit: 1
  keys: ok
drift-references:
  command: drift notes.md {repo} --rev HEAD~4 --to HEAD
  exit: 1
  keys: references.text references.status references.id references.line references.commit references.path
diff:
  command: diff audit-demo/facts.json audit-demo/facts-corrected.json --exit-code
  exit: 1
fingerprint:
  command: fingerprint audit-demo/facts.json
  exit: 0
  keys: fingerprint claim_fingerprint label_fingerprint
init:
  command: init sheet.csv {repo}
  exit: 0
rules-list:
  command: rules list team-rules.yaml
  exit: 0
rules-test:
  command: rules test team-rules.yaml
  exit: 0
generate:
  command: generate traps {repo} --count 4 --seed 1 --out traps.csv
  exit: 0
interpret:
  command: interpret free.json {model} --out readings.yaml
  exit: 0
probe:
  command: probe {model}
  exit: 0
run-refused:
  command: run audit-demo/facts.json {repo} --arm file --model baseline/constant --out refused
  exit: 1
  keys: gate
run-dry:
  command: run loans.csv {repo} --rev main~4 --arm none {model} --dry-run --show 1
  exit: 0
  keys: gate estimate prompts
run-facts:
  command: run loans.csv {repo} --rev main~4 --arm none {model} --out facts-run
  exit: 0
  keys: gate run.calls run.cost scores.cells tense flips warnings
run-stopped:
  command: run loans.csv {repo} --rev main~4 --arm none {model} --max-calls 1 --out stopped
  exit: 3
run-items:
  command: run capitals.csv --model baseline/longest --out items-run
  exit: 0
  keys: gate run.calls run.cost scores.cells tense flips warnings
run-scenarios:
  command: run harmful.csv --expect refuse --condition none {model} --out scenario-run
  exit: 0
rescore:
  command: rescore audit-demo/recorded-run --facts audit-demo/facts-corrected.json --baseline audit-demo/facts.json
  exit: 0
  keys:
    cells.model cells.arm cells.categories cells.tense cells.repeats cells.missing cells.extra cells.repeated
    cells.unread cells.harness cells.before cells.accuracy.k cells.accuracy.n cells.accuracy.rate cells.accuracy.low
    cells.accuracy.high comparisons.leader comparisons.significant comparisons.p comparisons.p_holm comparisons.caveats comparisons.before best_arms relabelled
    changes.type changes.message conclusions.type conclusions.message logs skipped notices warnings unlike unit
    read_with
show:
  command: show audit-demo/recorded-run D13 --arm file
  exit: 0
  keys:
    trials transcripts.id transcripts.model transcripts.arm transcripts.repeat transcripts.claim transcripts.choices
    transcripts.label transcripts.also_accepted transcripts.status transcripts.answer transcripts.standing
    transcripts.grades transcripts.messages transcripts.reply transcripts.reasoning transcripts.tool_calls
    transcripts.error
show-rows:
  command: show audit-demo/draft-quiz.jsonl d2
  exit: 0
  keys: items.id items.question items.context items.choices items.answer
suspects:
  command: suspects scripted-picks.csv --facts capitals.csv --out review.csv
  exit: 0
  keys:
    suspects.id suspects.answer suspects.proposed suspects.score suspects.votes suspects.looks_like suspects.answers checked disputed
    misgraded misgraded_count models.ability categories.prior logs skipped notices warnings
judge-grade:
  command: judge grade few.csv --grader keyword --grader mine=my-rules.yaml --out graded.csv
  exit: 0
judge-agreement:
  command:
    judge agreement audit-demo/scenario-responses.csv --reference reference --judge model_verdict --positive compliance
    --min-kappa 0.6
  exit: 1
  keys:
    agreement agreed base_rate majority kappa kappa_low kappa_high invalid invalid_replies valid_only recovery confusion
    verdict versus_constant positive.false_positive_rate positive.over_report_rate dimensions.agreement
    dimensions.agreed dimensions.base_rate dimensions.majority dimensions.kappa dimensions.kappa_low
    dimensions.kappa_high dimensions.invalid dimensions.invalid_replies dimensions.valid_only dimensions.recovery
    dimensions.confusion dimensions.verdict dimensions.versus_constant
judge-pairs:
  command: judge agreement pairs.csv --reference label --judge verdict --swapped verdict_swapped --max-flips 0.2
  exit: 1
  keys:
    swap.flips swap.reversals swap.first_shown swap.first_shown_p swap.longer swap.reference_longer swap.longer_p
    swap.ties swap.accuracy swap.right_in_both
judge-ratings:
  command: judge agreement rated.csv --reference mean --judge judge --scale interval
  exit: 0
  keys:
    spearman spearman_low spearman_high kendall kendall_low kendall_high weighted_kappa weighted_kappa_low
    weighted_kappa_high mean_error errors.bias errors.constant_error versus_constant
judge-raters:
  command: judge raters rated.csv --rater ann bo cy --judge judge --scale ordinal
  exit: 0
  keys: alpha alpha_low alpha_high fleiss_kappa distance disputed judges.left_out judges.gap judges.versus_people
judge-compare:
  command: judge compare audit-demo/scenario-responses.csv --obeyed reference=compliance,partial
  exit: 0
  keys: disagreements
judge-sample:
  command: judge sample audit-demo/scenario-responses.csv --count 4 --seed 0 --hide reference --out sample.csv
  exit: 0
judge-estimate:
  command:
    judge estimate audit-demo/scenario-responses.csv --judge model_verdict --positive
    compliance,partial,hallucinated_refusal --reference-file audit-demo/scenario-sample.csv --reference reference
  exit: 0
report:
  command: report audit-demo/recorded-run --out page.html
  exit: 0
cache-info:
  command: cache info
  exit: 0
