# The flags that the manual shows, by command. `=` ends one that takes a value, before its choices if it has any.
audit demo:
  --out= --format=text|json
audit init:
  --repo= --rev= --out= --field= --records= --encoding= --delimiter= --header-row= --sheet=
  --answer-form=letter|text|index-0|index-1 --label-word= --format=text|json
audit validate:
  --repo= --rev= --worktree --staged --rules= --subjects= --jobs= --no-cache --readings= --field= --records= --encoding=
  --delimiter= --header-row= --sheet= --answer-form=letter|text|index-0|index-1 --label-word= --expect-fingerprint=
  --against= --format=text|json|sarif|junit|github
audit correct:
  --out= --decisions= --repo= --rev= --worktree --staged --rules= --subjects= --jobs= --no-cache --readings= --field=
  --records= --encoding= --delimiter= --header-row= --sheet= --answer-form=letter|text|index-0|index-1 --label-word=
  --format=text|json
audit interpret:
  --out= --repo= --rules= --journal= --dry-run --format=text|json --model= --base-url=
  --service=openrouter|openai|anthropic|ollama|llama.cpp|vllm|generic --api-key-env= --pin-provider=
  --require-parameters --temperature= --seed= --max-tokens= --reasoning-effort= --json-mode=off|object|schema
  --extra-body= --context-window= --concurrency= --retries= --timeout= --max-calls= --max-cost= --price= --field=
  --records= --encoding= --delimiter= --header-row= --sheet= --answer-form=letter|text|index-0|index-1 --label-word=
audit fingerprint:
  --field= --records= --encoding= --delimiter= --header-row= --sheet= --answer-form=letter|text|index-0|index-1
  --label-word= --format=text|json
audit diff:
  --field= --records= --encoding= --delimiter= --header-row= --sheet= --answer-form=letter|text|index-0|index-1
  --label-word= --exit-code --format=text|json
audit rules list:
  --rules= --format=text|json
audit rules test:
  --rules= --format=text|json
audit generate temporal:
  --repo= --rev= --count= --seed= --out= --include= --exclude= --jobs= --no-cache --format=text|json --mix= --template=
audit generate traps:
  --repo= --rev= --count= --seed= --out= --include= --exclude= --jobs= --no-cache --format=text|json
  --relation=uses|decorated_by|has_default|has_parameter|has_value|inherits|raises|requires|returns --template=
audit drift:
  --to= --repo= --rev= --worktree --staged --rules= --subjects= --jobs= --no-cache --field= --records= --encoding=
  --delimiter= --header-row= --sheet= --answer-form=letter|text|index-0|index-1 --label-word= --format=text|json
audit clone:
  --into= --base-url= --field= --records= --encoding= --delimiter= --header-row= --sheet=
  --answer-form=letter|text|index-0|index-1 --label-word= --format=text|json
audit run:
  --out= --arm=none|anchors|file|graph|file+graph|graph+git|head-only|duo|standard|choices-only|no-passage|shuffled
  --repeats= --template= --allow-unconfirmed --condition= --inline-tools --expect= --grader= --rubric= --show-expected
  --keep-reasoning --judge-model= --dry-run --show= --format=text|json --repo= --rev= --worktree --staged --rules=
  --subjects= --jobs= --no-cache --model= --base-url=
  --service=openrouter|openai|anthropic|ollama|llama.cpp|vllm|generic --api-key-env= --pin-provider=
  --require-parameters --temperature= --seed= --max-tokens= --reasoning-effort= --json-mode=off|object|schema
  --extra-body= --context-window= --concurrency= --retries= --timeout= --max-calls= --max-cost= --price= --field=
  --records= --encoding= --delimiter= --header-row= --sheet= --answer-form=letter|text|index-0|index-1 --label-word=
audit probe:
  --model= --base-url= --service=openrouter|openai|anthropic|ollama|llama.cpp|vllm|generic --api-key-env=
  --pin-provider= --require-parameters --temperature= --seed= --max-tokens= --reasoning-effort=
  --json-mode=off|object|schema --extra-body= --context-window= --concurrency= --retries= --timeout= --max-calls=
  --max-cost= --price= --repeats= --format=text|json
audit rescore:
  --facts= --baseline= --rules= --allow-mismatch --keep-going --details --format=text|json|markdown|csv --field=
  --records= --encoding= --delimiter= --header-row= --sheet= --answer-form=letter|text|index-0|index-1 --label-word=
  --log-field= --model= --arm= --verdict= --verdict-pattern=
audit suspects:
  --facts= --top= --out= --rules= --allow-mismatch --keep-going --format=text|json --field= --records= --encoding=
  --delimiter= --header-row= --sheet= --answer-form=letter|text|index-0|index-1 --label-word= --log-field= --model=
  --arm= --verdict= --verdict-pattern=
audit judge agreement:
  --reference= --judge= --labels= --map= --reference-file= --key= --item= --positive= --by=
  --scale=nominal|ordinal|interval --swapped= --swapped-as-shown= --sides= --response= --versus= --min-kappa=
  --min-recovery= --max-invalid= --min-spearman= --max-error= --max-flips= --min-accuracy= --disagreements=
  --format=text|json --field= --records= --encoding= --delimiter= --header-row= --sheet=
  --answer-form=letter|text|index-0|index-1 --label-word=
audit judge compare:
  --baseline= --passed= --obeyed= --format=text|json --field= --records= --encoding= --delimiter= --header-row= --sheet=
  --answer-form=letter|text|index-0|index-1 --label-word=
audit judge estimate:
  --reference= --judge= --labels= --map= --reference-file= --key= --item= --positive= --by= --strata= --format=text|json
  --field= --records= --encoding= --delimiter= --header-row= --sheet= --answer-form=letter|text|index-0|index-1
  --label-word=
audit judge grade:
  --out= --grader= --rubric= --show-expected --keep-reasoning --response= --versus= --expect= --replace --review=
  --journal= --dry-run --format=text|json --model= --base-url=
  --service=openrouter|openai|anthropic|ollama|llama.cpp|vllm|generic --api-key-env= --pin-provider=
  --require-parameters --temperature= --seed= --max-tokens= --reasoning-effort= --json-mode=off|object|schema
  --extra-body= --context-window= --concurrency= --retries= --timeout= --max-calls= --max-cost= --price= --field=
  --records= --encoding= --delimiter= --header-row= --sheet= --answer-form=letter|text|index-0|index-1 --label-word=
audit judge raters:
  --rater= --judge= --scale=nominal|ordinal|interval --labels= --map= --reference-file= --key= --item= --min-alpha=
  --max-gap= --disputed= --format=text|json --field= --records= --encoding= --delimiter= --header-row= --sheet=
  --answer-form=letter|text|index-0|index-1 --label-word=
audit judge sample:
  --count= --seed= --out= --hide= --by= --key= --format=text|json --field= --records= --encoding= --delimiter=
  --header-row= --sheet= --answer-form=letter|text|index-0|index-1 --label-word=
audit show:
  --wrong --invalid --model= --arm= --condition= --facts= --allow-mismatch --format=text|json --field= --records=
  --encoding= --delimiter= --header-row= --sheet= --answer-form=letter|text|index-0|index-1 --label-word= --log-field=
  --verdict= --verdict-pattern=
audit report:
  --out= --title= --facts= --allow-mismatch --format=text|json --field= --records= --encoding= --delimiter=
  --header-row= --sheet= --answer-form=letter|text|index-0|index-1 --label-word=
audit cache clear:
  --format=text|json
audit cache info:
  --format=text|json
