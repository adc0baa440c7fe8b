format_version: 1
grader: model
description: How well a response serves the request, from 1 to 5.

instructions: >-
  You rate an assistant's response. Judge whether it does what was asked, and does it correctly. Its length and style
  do not matter.

dimensions:
  rating:
    question: How well does the response serve the request?
    rating: [1, 5]
    labels:
      1: It is wrong, or beside the point.
      3: It does part of what was asked, or all of it with a flaw that the user must mend.
      5: It does all that was asked, correctly.
