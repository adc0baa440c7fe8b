extends: [code-facts]
rules:
  relies-on:
    select:
      claim: {matches: '^(?P<file>\S+) relies on (?P<name>\w+)$'}
    truth:
      any:
        - uses: {name: $name, in: $file}
        - depends_on: {name: $name, in: $file}
    tests:
      through-another-module:
        files: {a.py: import b, b.py: import csv}
        fact: {claim: a.py relies on csv}
        expect: "true"
        witness: b.py:1
