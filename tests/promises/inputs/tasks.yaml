- instance_id: shelf-1
  repo: library/shelf
  base_commit: main
  problem_statement: A dotted ISBN is refused. Try `SEPARATORS = re.compile(r"[\s.-]+")`.
  patch: |
    --- a/shelf/isbn.py
    +++ b/shelf/isbn.py
    @@ -6,2 +6,2 @@
    -SEPARATORS = re.compile(r"[\s-]+")
    +SEPARATORS = re.compile(r"[\s.-]+")

  FAIL_TO_PASS: ["tests/test_isbn.py::test_dots"]
  PASS_TO_PASS: ["[100%]"]
  test_patch: ""
