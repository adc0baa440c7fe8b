# Rules for "sheet.csv". `audit rules list audit-rules.yaml` shows them with those they extend.
version: 1
extends: [code-facts]
subjects: subjects.yaml
dataset:
  fields:  # column: field
    "No": id
    "Statement": claim
    "Label": truth
    "Component": subject
