# The small closed classes of words that the grammar knows. The phrases themselves are in rules/code-facts.yaml.
articles: a an the
# They change nothing that a check asks.
neutral adverbs: currently still now also both each all internally ultimately
past adverbs: once previously formerly
# With one of these, a claim says more than its check asks, and never less.
narrowing adverbs: only always directly explicitly solely exclusively originally lazily first
# They say where a name comes from, which the name itself settles.
idle adjectives: built-in builtin standard external third-party
language names: python java go rust typescript javascript
# No check asks about these, unless they are modifiers too.
adjectives: internal generic custom optional required positional keyword-only boolean global top-level module-level nested
# As `has_modifier` calls them.
modifiers:
  static: static
  async: async asynchronous
  abstract: abstract
  final: final
  public: public
  private: private
  protected: protected
  package-private: package-private
  exported: exported
  unexported: unexported
  readonly: readonly read-only
  volatile: volatile
  synchronized: synchronized
  transient: transient
  sealed: sealed
  unsafe: unsafe
  frozen: frozen

# They begin a condition, a purpose or a manner.
narrowing openers: if when whenever unless to for so because while during after before with on as from instead rather upon which that
# They open words that may as well come last.
movable openers: if when whenever unless upon on for to after before by
# After one of these, a claim may be true although its check is false.
widening: >-
  or otherwise else either via through indirectly transitively implicitly effectively version versions release releases
  subclass subclasses wrong true false untrue
# Beside articles and adverbs.
never names: >-
  it its itself they them their this that these those there which what who nothing something anything everything nobody
  none no not never neither nor either and or but if every any some many several other is are was were has have had does
  do did in of to from by with for on as at code text named called via using through
# With one of these, the words before a verb may do more than describe its subject.
not in descriptions: not never no none nothing nobody only neither every each all that which if and or but rarely is was , ; 's
# Beside those, the words that end a plain account of what is done: "compresses large payloads".
not in actions: >-
  are were be been has have had can may might should could would will must when whenever unless while because without except
  instead rather than with via using through by nor only longer most few less more
# "Works with Redis" and "calls `f` with `x`" say something else than that a thing is used.
not actions: >-
  is has does uses calls invokes imports defines declares contains includes raises throws returns takes accepts extends
  implements inherits requires depends needs supports works conflicts competes replaces ships comes starts begins ends fails
  crashes breaks exits agrees integrates interferes coexists lives resides exists appears occurs belongs stands sits lists
  mentions documents describes avoids drops removes lacks plans shares collides clashes overlaps compiles tests always
  plugs hooks migrates switches moves differs borrows stops skips disables prevents ignores rejects forbids blocks bypasses mocks fakes emulates mimics sometimes perhaps its this as was thus
# The same, in the passive.
not participles: >-
  used called invoked imported defined declared contained included raised thrown returned listed mentioned named replaced
  removed dropped deprecated compared confused shipped installed supported required needed located found provided allowed
  decorated annotated marked associated concerned planned
irregular verbs:
  has: have had
  throws: throw threw thrown
  takes: take took taken
  holds: hold held
  sets: set set
  makes: make made
  overrides: override overrode overridden
  reads: read read
  builds: build built
  writes: write wrote written
  runs: run ran run
  draws: draw drew drawn
  sends: send sent
  keeps: keep kept
  does: do done
  drives: drive drove driven
  catches: catch caught

# What a definition may be said to be.
kinds:
  class: [class]
  function: [function, helper function, utility function]
  method: [method, instance method]
  property: [property, getter]
  enum: [enum, enumeration, enum class, enum type]
  constant: [constant]
  variable: [variable]
  interface: [interface, interface type]
  struct: [struct, struct type]
  trait: [trait]
  type: [type]
  dataclass: [dataclass, data class]
  exception: [exception, exception class, exception type]
  async: [async function, async method, coroutine, coroutine function]
# What people call a name. The first assert its kind, and the others do not.
nouns of kind: class function method property enum constant interface struct trait dataclass
other nouns: >-
  exception type variable attribute field member variant setting decorator annotation fixture protocol middleware macro
  helper symbol name word error warning object instance getter file module package folder directory path library crate
  framework
compound nouns:
  argument: [keyword argument]
  parameter: [keyword parameter, constructor parameter, constructor argument]
  class: [exception class, base class, error class]
  function: [helper function, utility function]
  method: [instance method]
  attribute: [class attribute, instance attribute]
  file: [source file]
  module: [library module]
place nouns: file module package folder directory path crate
member nouns: method property attribute field member variant constant variable function class getter
parameter nouns: parameter argument
setting nouns: option flag setting parameter argument value
project nouns: project repository repo codebase library crate package
# These too stand for the repository, unless the row has a subject.
product nouns: code tool application app framework program service
# A name that is one of these is a type, whatever else the sentence suggests.
type words: >-
  str int bool float bytes dict list tuple set string boolean number void long double usize error any integer dictionary
value words: true false none null nil undefined
# Values that are put in words.
spelt values:
  enabled: [enabled, turned on, switched on]
  disabled: [disabled, turned off, switched off]
  '""': [an empty string, the empty string]
numbers: zero one two three four five six seven eight nine ten eleven twelve
multiples: {thousand: 1000, million: 1000000, billion: 1000000000}
# They say what a number counts, and leave it as it is.
counted things: >-
  time retry attempt item entry element character char connection worker thread redirect request line row column level
  iteration space job task digit token
# Around a version, they make it the lowest.
before a lowest version: [at least, ">=", "≥", a minimum of]
after a lowest version: [or later, or newer, or higher, or above, or greater, and later, and newer, and above, and up, and higher]

# Ways to say what a phrase's verb says, whatever the phrase.
paraphrases:
  can raise: raises
  may raise: raises
  can throw: throws
  may throw: throws
  can be found: is found
  is declared to return: returns
  is annotated to return: returns
  abstract base class: abstract class
  source code is: code is
  command-line interface: cli
  command line interface: cli
  env var: environment variable
  env variable: environment variable
  dev-dependency: dev dependency
  devdependency: dev dependency
  dev-dependencies: dev dependencies
  devdependencies: dev dependencies
  third party: third-party
# A note may leave out its subject, and begin with one of these.
openings of notes:
  the project: requires needs uses supports targets depends
  the project is: built written tested linted formatted licensed packaged

# After a technology's name, these add nothing: "in a SQLite database".
technology nouns: >-
  database db server client connection driver template format encoding algorithm hash digest compression file instance
  backend api runtime container
# Libraries speak these for the code, which need never name them.
unseen technologies: tls ssl http https tcp udp dns rest
# Names of packages that are no English words, so that "with lodash" needs no backquotes.
packages: >-
  aiohttp anyhow anyio argparse asyncio attrs axios bcrypt bincode boto3 brotli chalk chrono clap cloudpickle crossbeam
  cryptography dayjs dill eventlet fastapi gevent greenlet httpx hyper jinja2 lodash logrus loguru lxml marshmallow
  matplotlib msgpack numpy orjson pandas pydantic pyyaml ramda rayon reqwest rxjs scipy serde simplejson snappy structlog
  testify thiserror tokio tqdm trio typer ujson undici urllib3 uvicorn uvloop viper winston yargs zap zerolog zod zstd
  chokidar scrypt gson guava hibernate lombok logback mockito netty okhttp retrofit
