format_version: 1
dataset: audit-demo/facts-corrected.json
repo: audit-demo/repo
out: run
arms: [none, file]
models: [baseline/token-presence]
