- id: audit-validate
  name: audit validate
  description: Check a dataset's labels against the files being committed. Name it in `args` or under [tool.audit].
  entry: audit validate --staged
  language: python
  pass_filenames: false
  always_run: true

- id: audit-references
  name: audit references
  description: Check that the paths and symbols which an agent's memory file cites are still there.
  entry: audit validate --staged
  language: python
  files: (^|/)(AGENTS|CLAUDE|GEMINI|copilot-instructions)\.md$|\.mdc$
  require_serial: true
