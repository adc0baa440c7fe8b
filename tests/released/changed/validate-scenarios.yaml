why: 'The shipped graders and the scenarios pack changed, and so did their fingerprints:
  they missed leaks, tool calls and refusals in markup.'
json:
- path:
  - --format json
  - rules
  - hash
  value: 7e2119a58722068d
