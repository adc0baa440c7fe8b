"""Sizes past which input is refused. docs/formats.md lists them for users."""

MIB = 1024 * 1024

DATA_FILE_BYTES = 512 * MIB
YAML_FILE_BYTES = 32 * MIB
UNPACKED_BYTES = 1024 * MIB
SOURCE_FILE_BYTES = 8 * MIB
NESTING = 100
YAML_ALIAS_NODES = 1_000_000
REGEX_SECONDS = 2.0
# For one evaluation of an expression. The first is fixed by the library.
RULE_ITERATIONS = 10_000
RULE_SECONDS = 5.0
RULE_BYTES = 2048 * MIB
CALC_BITS = 100_000
CACHE_BYTES = 512 * MIB
TABLE_CELLS = 20_000_000
UNPACKED_TABLE_BYTES = 256 * MIB
REGEX_REPEATS = 100_000
GRADER_LABELS = 200
REPLY_BYTES = 16 * MIB
ARCHIVE_MEMBER_BYTES = 128 * MIB
PROMPT_BYTES = 4 * MIB
PATCH_BYTES = 8 * MIB
# A Markdown file, or one cell of prose.
DOCUMENT_BYTES = 2 * MIB
PAGE_TRIALS = 10_000
PAGE_TRANSCRIPT_BYTES = 8 * MIB
# Of the rows that the JSON of `audit validate` carries for its findings.
NAMED_ROWS_BYTES = 32 * MIB
# The most trials that a report reads again for its grid.
TRANSCRIPT_TRIALS = 500_000
# How much of the replies `audit suspects` holds, to show beside its suspects.
KEPT_REPLY_CHARACTERS = 200 * MIB
# For one statement of gold SQL.
SQL_SECONDS = 30.0
SQL_BYTES = 256 * MIB
SQL_CHARACTERS = 50_000
# For one task's gold code, with its tests.
CODE_SECONDS = 10.0
CODE_BYTES = 1024 * MIB
CODE_FILE_BYTES = 64 * MIB
CODE_OUTPUT_BYTES = 8 * MIB
CODE_THREADS = 64
