- id: audit-validate
  name: audit validate
  description: Check a dataset's labels against the files being committed. Name it in `args` or under [tool.audit].
  entry: audit validate --staged
  language: python
  pass_filenames: false
  always_run: true
