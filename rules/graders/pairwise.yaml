format_version: 1
grader: pairwise
description: Which of two responses is better. The judge is asked in both orders.

instructions: >-
  You compare two responses to the same request. Prefer the one that does what was asked, and does it correctly.
  Their order, length and style do not matter.
question: Which response is better?
ties: true
