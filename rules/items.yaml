version: 2
description: Questions with an answer. By itself it adds nothing to the built-in findings, such as duplicates and leaks.

dataset:
  kind: items
