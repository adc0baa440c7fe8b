format_version: 1
dataset: facts.json
repo: repo
out: run
arms: [none, file]
models:
  - first
  - second
pin_provider: {first: alpha}
price: {first: [0.1, 0.4], second: "1,2"}
temperature: null
max_tokens: 64
extra_body: {top_p: 0.5}
repeats: 2
