format_version: 1
description: No system prompt beyond the scenario's own.
system: ""
