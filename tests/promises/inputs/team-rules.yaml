version: 1
extends: [code-facts]
rules:
  relies-on:
    says: ["{subject} relies on {value}"]
    truth:
      any: [{uses: $value}, {depends_on: $value}]
    tests:
      through-another-module:
        files: {a.py: import b, b.py: import csv}
        fact: {claim: a.py relies on csv}
        expect: "true"
        witness: b.py:1
