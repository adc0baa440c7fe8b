# What the checks need to know of the words in a sentence.

# Each unit as a multiple of the first of its measure, with its spellings.
units:
  time:
    - [1, s sec secs second seconds]
    - [1.0e-9, ns nanos nanosecond nanoseconds]
    - [1.0e-6, µs us micros microsecond microseconds]
    - [0.001, ms msec millis millisecond milliseconds]
    - [60, min mins minute minutes]
    - [3600, h hr hrs hour hours]
    - [86400, day days]
    - [604800, week weeks]
  size:
    - [1, byte bytes]
    - [1024, kb kib kilobyte kilobytes]
    - [1048576, mb mib megabyte megabytes]
    - [1073741824, gb gib gigabyte gigabytes]
  share:
    - [1, fraction ratio]
    - [0.01, "% percent pct"]
amounts in names: per half one two three four five six seven eight nine ten twelve fifteen twenty thirty forty fifty sixty ninety hundred
# The units that a bare number of a time has as a rule.
usual times: {python: s, javascript: ms, typescript: ms, tsx: ms, java: ms, go: s ms, rust: s ms}
# A name means the same with or without these.
idle in names: default the a an of value option flag setting is use enable enabled number num
same in names: {maximum: max, minimum: min, directory: dir, configuration: config, length: len}

# The types that people call by an everyday word.
everyday types:
  string: str string String &str
  boolean: bool boolean Boolean
  integer: int long short Integer Long i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize int8 int16 int32 int64 uint uint8 uint16 uint32 uint64
  float: float double Float Double f32 f64 float32 float64
  list: list List ArrayList Vec Array
  dictionary: dict Dict Map HashMap Record map
  tuple: tuple Tuple
# Other names of the languages whose version a manifest gives.
languages: {golang: go, node.js: node, nodejs: node, jdk: java, rustc: rust, cpython: python}

# In an account of what is done with a tool, these say no more than that it is used.
plain words: >-
  a an the its their it them all each every to for as of in on into from at up off out over across between under per
  use uses used written delegate store keep hold save persist manage handle process perform do run execute make create build generate produce provide
  implement talk connect communicate interact access get obtain retrieve compute calculate derive find look check enforce
  hand pass write read load work operate track maintain back support wrap convert compare power drive base
  data payload message value result output input item entry object content record job task key file request response state
  id ids argument parameter internally own underlying
# Each of these must be borne out by the code, in one of its own ways.
operations:
  encrypt: encrypt cipher
  decrypt: decrypt cipher
  sign: sign
  verify: verif
  hash: hash digest sum
  compress: compress deflate zip
  decompress: decompress inflate zip
  serialize: serializ dump marshal encod stringify
  deserialize: deserializ load unmarshal decod pars
  parse: pars load unmarshal decod deserializ
  encode: encod marshal dump
  decode: decod unmarshal
  validate: valid
  log: log
  cache: cach
  sort: sort
  render: render template
  authenticate: auth
  delete: delet remov unlink
  send: send post write publish emit
  download: download fetch
  upload: upload
  lock: lock mutex
  retry: retr
  schedule: schedul
# A known tool does these only if its table says so.
chores: lint test format bundle package document documentation doc deploy compile transpile
