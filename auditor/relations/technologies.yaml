# What shows that a project uses a technology, where its name alone does not.
# A package that is imported or declared under its own name needs no entry. A rule file's `technologies` adds to these.
#   also      its other names; case and separators never matter
#   code      the modules and packages through which code reaches it
#   files     globs for its own files, in any folder
#   commands  what runs it in a CI workflow, a Makefile or a manifest's scripts
#   words     an algorithm's names, in lower case

# The words that say what a technology is for, as in "uses Ruff for linting".
roles:
  language: language programming written implemented implementation main primary
  runtime: runtime run runs platform
  build: build builds building built package packages packaging packaged backend bundle bundled bundling bundler compile compiled compiler task tasks automation
  packages: dependency dependencies package packages manage manages managed managing management manager install installed
  lint: lint lints linted linting linter static analysis check checks checked checking style quality
  format: format formats formatted formatting formatter style
  types: type types typing static check checks checked checking checker analysis
  test: test tests tested testing unit suite run runs running runner automation
  mock: mock mocks mocking test tests testing
  coverage: coverage test tests measure measures measuring measurement report reports reporting
  docs: doc docs documentation documented build builds building built generate generates generated generating generator site website
  ci: ci cd continuous integration run runs running test tests tested build builds built pipeline workflows automation
  hooks: git hook hooks commit
  updates: dependency dependencies update updates updated
  release: release releases released releasing publish publishing build builds
  container: container containers containerised containerized containerisation containerization image images
  database: database databases storage store persistence backend data datastore
  cli: cli command line interface argument arguments parse parses parsing parser flags options
  web: web http server serve serves served
  templates: template templates templating engine view views render rendering html
  logging: log logs logging logger
  hash: hash hashes hashing digest algorithm
  serial: serialise serialize serialisation serialization
# Those of the tools that work on a project and are no part of it, so that its tests and documents may show them.
tools: [build, packages, lint, format, types, test, mock, coverage, docs, ci, hooks, updates, release, container]
filler: a an the its their it is are as for to of with by in and code source codebase project tool tools tooling system framework library

# What a package's name may have around the name of what it supplies.
affixes: python py go golang rs rust node js java cli client driver connector j jdbc sdk core api binary lib spring boot starter maven gradle plugin action setup apache google

technologies:
  # Languages
  Python: {roles: [language], suffixes: [.py]}
  Go: {also: [Golang], roles: [language], suffixes: [.go]}
  Rust: {roles: [language], suffixes: [.rs]}
  Java: {roles: [language], suffixes: [.java]}
  TypeScript: {roles: [language, types], suffixes: [.ts, .tsx, .mts, .cts]}
  JavaScript: {roles: [language], suffixes: [.js, .jsx, .mjs, .cjs]}
  Kotlin: {roles: [language], suffixes: [.kt]}
  Scala: {roles: [language], suffixes: [.scala]}
  Ruby: {roles: [language], suffixes: [.rb]}
  PHP: {roles: [language], suffixes: [.php]}
  Swift: {roles: [language], suffixes: [.swift]}
  Elixir: {roles: [language], suffixes: [.ex, .exs]}
  Haskell: {roles: [language], suffixes: [.hs]}
  C: {roles: [language], suffixes: [.c]}
  C++: {roles: [language], suffixes: [.cc, .cpp, .cxx, .hpp]}
  C#: {roles: [language], suffixes: [.cs]}
  Lua: {roles: [language], suffixes: [.lua]}
  Cython: {files: ["*.pyx"]}
  Sass: {also: [SCSS], files: ["*.scss", "*.sass"]}
  Node.js: {also: [Node], roles: [runtime], files: [.nvmrc, .node-version], code: [node, "@types/node"], commands: [setup-node]}
  Deno: {roles: [runtime], files: [deno.json, deno.jsonc]}
  Bun: {roles: [runtime, packages, test], files: [bun.lock, bun.lockb, bunfig.toml]}

  # Building and installing
  Maven: {roles: [build, packages], files: [pom.xml]}
  Gradle: {roles: [build, packages], files: [build.gradle, build.gradle.kts]}
  Cargo: {roles: [build, packages, test], files: [Cargo.toml]}
  Go modules: {roles: [build, packages], files: [go.mod]}
  Make: {also: [Makefile, GNU Make], roles: [build], files: [Makefile, GNUmakefile]}
  CMake: {roles: [build], files: [CMakeLists.txt]}
  Bazel: {roles: [build], files: [MODULE.bazel, BUILD.bazel, .bazelrc]}
  Meson: {roles: [build], files: [meson.build]}
  Nix: {roles: [build, packages], files: ["*.nix"]}
  npm: {roles: [build, packages], files: [package-lock.json], commands: [npm ci, npm install, npm test]}
  Yarn: {roles: [build, packages], files: [yarn.lock]}
  pnpm: {roles: [build, packages], files: [pnpm-lock.yaml, pnpm-workspace.yaml]}
  uv: {roles: [build, packages], files: [uv.lock], commands: [uv run, uv sync]}
  Poetry: {roles: [build, packages], files: [poetry.lock]}
  PDM: {roles: [build, packages], files: [pdm.lock]}
  Pipenv: {roles: [packages], files: [Pipfile]}
  Hatch: {also: [Hatchling], roles: [build, packages], code: [hatchling]}
  Flit: {roles: [build]}
  setuptools: {roles: [build], code: [setuptools]}
  maturin: {roles: [build]}
  webpack: {roles: [build]}
  Vite: {roles: [build]}
  Rollup: {roles: [build]}
  esbuild: {roles: [build]}
  Babel: {roles: [build], code: ["@babel"]}
  GoReleaser: {roles: [release, build]}

  # Checking and testing
  Ruff: {roles: [lint, format], commands: [ruff]}
  Black: {roles: [format], commands: [black --check, black .]}
  isort: {roles: [format], commands: [isort]}
  Flake8: {roles: [lint], commands: [flake8]}
  Pylint: {roles: [lint], commands: [pylint]}
  mypy: {roles: [types], commands: [mypy]}
  Pyright: {roles: [types], files: [pyrightconfig.json], commands: [pyright]}
  ESLint: {roles: [lint], commands: [eslint]}
  XO: {roles: [lint]}
  Biome: {roles: [lint, format], code: ["@biomejs/biome"]}
  Prettier: {roles: [format], commands: [prettier]}
  Clippy: {roles: [lint], commands: [cargo clippy, "command: clippy"]}
  rustfmt: {roles: [format], commands: [cargo fmt, rustfmt]}
  gofmt: {roles: [format], commands: [gofmt, go fmt]}
  golangci-lint: {roles: [lint], files: [.golangci.*], commands: [golangci-lint]}
  Checkstyle: {roles: [lint]}
  Spotless: {roles: [format]}
  pre-commit: {roles: [hooks, lint]}
  Husky: {roles: [hooks]}
  pytest: {roles: [test], code: [pytest], commands: [pytest]}
  unittest: {roles: [test], code: [unittest]}
  tox: {roles: [test], commands: [tox]}
  nox: {roles: [test], files: [noxfile.py]}
  Jest: {roles: [test]}
  Vitest: {roles: [test]}
  Mocha: {roles: [test]}
  AVA: {roles: [test]}
  Playwright: {roles: [test]}
  Cypress: {roles: [test]}
  Testify: {roles: [test]}
  JUnit: {roles: [test], code: [org.junit, junit]}
  JUnit Jupiter: {roles: [test], code: [org.junit.jupiter]}
  TestNG: {roles: [test]}
  AssertJ: {roles: [test]}
  Mockito: {roles: [mock]}
  JaCoCo: {roles: [coverage]}
  coverage.py: {also: [coverage], roles: [coverage], files: [.coveragerc], code: [pytest-cov]}
  Codecov: {roles: [coverage]}
  Coveralls: {roles: [coverage]}
  Sphinx: {roles: [docs], commands: [sphinx-build]}
  MkDocs: {roles: [docs]}
  Jekyll: {roles: [docs], files: [_config.yml]}
  Read the Docs: {roles: [docs]}

  # Running
  GitHub Actions: {roles: [ci], files: [.github/workflows/*.yml, .github/workflows/*.yaml]}
  GitLab CI: {roles: [ci]}
  Travis CI: {also: [Travis], roles: [ci]}
  CircleCI: {roles: [ci]}
  Jenkins: {roles: [ci]}
  Dependabot: {roles: [updates]}
  Renovate: {roles: [updates]}
  Docker: {roles: [container], files: [Dockerfile, Dockerfile.*, "*.Dockerfile", docker-compose*.y*ml, compose.y*ml]}
  Docker Compose: {roles: [container], files: [docker-compose*.y*ml, compose.y*ml]}
  Kubernetes: {also: [K8s], files: [k8s/*.y*ml, kustomization.yaml, Chart.yaml], code: [kubernetes, k8s.io, kube, io.fabric8.kubernetes]}
  Helm: {files: [Chart.yaml], code: [helm.sh]}
  Terraform: {files: ["*.tf"]}

  # Products, by their clients
  PostgreSQL:
    also: [Postgres]
    roles: [database]
    code: [psycopg, psycopg2, asyncpg, pg8000, pg, postgres, github.com/lib/pq, github.com/jackc/pgx, tokio-postgres, org.postgresql]
  MySQL:
    roles: [database]
    code: [pymysql, MySQLdb, mysqlclient, aiomysql, mysql, mysql2, github.com/go-sql-driver/mysql, mysql_async, com.mysql]
  SQLite:
    roles: [database]
    code: [sqlite3, aiosqlite, better-sqlite3, node.sqlite, github.com/mattn/go-sqlite3, modernc.org/sqlite, rusqlite, org.sqlite, org.xerial.sqlite-jdbc]
  MongoDB: {also: [Mongo], roles: [database], code: [pymongo, motor, mongoengine, mongodb, mongoose, go.mongodb.org, com.mongodb, org.mongodb]}
  Redis:
    roles: [database]
    code: [redis, aioredis, ioredis, github.com/redis, github.com/go-redis, github.com/gomodule/redigo, io.lettuce, org.redisson, org.springframework.data.redis]
  Memcached: {code: [pymemcache, pylibmc, memcache, github.com/bradfitz/gomemcache]}
  Cassandra: {roles: [database], code: [cassandra, github.com/gocql/gocql, com.datastax]}
  Elasticsearch: {code: [elasticsearch, "@elastic/elasticsearch", co.elastic.clients]}
  H2: {roles: [database], code: [org.h2, com.h2database]}
  Kafka: {code: [kafka, aiokafka, confluent_kafka, kafkajs, github.com/IBM/sarama, github.com/Shopify/sarama, rdkafka, org.apache.kafka]}
  RabbitMQ: {also: [AMQP], code: [pika, aio_pika, amqp, amqplib, github.com/rabbitmq, github.com/streadway/amqp, lapin, com.rabbitmq]}
  AWS: {also: [Amazon Web Services], code: [boto3, botocore, aws-sdk, "@aws-sdk", github.com/aws, aws_config, software.amazon.awssdk, com.amazonaws]}
  Prometheus: {code: [prometheus_client, prom-client, github.com/prometheus, io.prometheus]}
  OpenTelemetry: {code: [opentelemetry, go.opentelemetry.io, io.opentelemetry]}
  Git: {code: [git, pygit2, dulwich, git2, gix, simple-git, org.eclipse.jgit]}

  # Libraries that code calls by another name, or whose purpose is known
  Spring: {also: [Spring Framework], roles: [web], code: [org.springframework]}
  Spring Boot: {roles: [web], code: [org.springframework.boot]}
  Spring MVC: {roles: [web], code: [org.springframework.web.servlet, org.springframework.web.bind]}
  Spring Data JPA: {code: [org.springframework.data.jpa, spring-boot-starter-data-jpa]}
  Hibernate: {code: [org.hibernate]}
  Guava: {code: [com.google.common, com.google.guava]}
  SLF4J: {roles: [logging]}
  Log4j: {roles: [logging], code: [org.apache.logging.log4j, org.apache.log4j]}
  Thymeleaf: {roles: [templates]}
  Jinja: {also: [Jinja2], roles: [templates], code: [jinja2]}
  Pillow: {code: [PIL]}
  scikit-learn: {code: [sklearn]}
  Beautiful Soup: {code: [bs4, beautifulsoup4]}
  OpenCV: {code: [cv2, opencv]}
  PyTorch: {code: [torch]}
  Django: {roles: [web]}
  Flask: {roles: [web]}
  FastAPI: {roles: [web]}
  Express: {roles: [web]}
  Gin: {roles: [web]}
  Actix Web: {roles: [web]}
  Gunicorn: {roles: [web]}
  React: {}
  Vue: {files: ["*.vue"]}
  Tailwind CSS: {also: [Tailwind]}
  Click: {roles: [cli]}
  argparse: {roles: [cli]}
  clap: {roles: [cli]}
  Cobra: {roles: [cli]}
  Serde: {roles: [serial]}

  # Standards and algorithms
  JDBC: {code: [java.sql.Connection, java.sql.DriverManager, java.sql.Statement, java.sql.PreparedStatement, java.sql.ResultSet, javax.sql, org.springframework.jdbc]}
  JPA: {also: [Jakarta Persistence], code: [jakarta.persistence, javax.persistence, org.springframework.data.jpa]}
  JSON: {roles: [serial], code: [json, JSON, ujson, orjson, simplejson, encoding/json, serde_json, com.google.gson, com.fasterxml.jackson.databind, org.json]}
  YAML: {roles: [serial], code: [yaml, ruamel.yaml, js-yaml, gopkg.in/yaml, go.yaml.in, sigs.k8s.io/yaml, serde_yaml, org.yaml]}
  TOML: {code: [toml, tomllib, tomli, tomlkit, toml_edit, github.com/BurntSushi/toml, github.com/pelletier/go-toml]}
  XML: {code: [xml, lxml, encoding/xml, quick-xml, javax.xml, jakarta.xml, org.w3c.dom]}
  CSV: {code: [csv, encoding/csv, papaparse, com.opencsv]}
  Protocol Buffers: {also: [Protobuf], roles: [serial], files: ["*.proto"], code: [google.protobuf, google.golang.org/protobuf, prost, protobufjs, com.google.protobuf]}
  gRPC: {code: [grpc, grpcio, google.golang.org/grpc, tonic, io.grpc]}
  GraphQL: {files: ["*.graphql"], code: [graphql, graphene, strawberry, "@apollo", github.com/99designs/gqlgen]}
  WebSocket: {also: [WebSockets], code: [WebSocket, websockets, websocket, ws, github.com/gorilla/websocket, tungstenite, tokio-tungstenite]}
  JWT: {also: [JSON Web Tokens], code: [jwt, jose, jsonwebtoken, github.com/golang-jwt, io.jsonwebtoken]}
  TLS: {also: [SSL], code: [ssl, tls, crypto/tls, rustls, native-tls, javax.net.ssl]}
  Fetch API: {code: [fetch, globalThis.fetch, window.fetch]}
  regular expressions: {also: [regexes], code: [re, regex, regexp, RegExp, java.util.regex]}
  gzip: {code: [gzip, compress/gzip, flate2.read.GzDecoder, flate2.write.GzEncoder, java.util.zip.GZIPInputStream, java.util.zip.GZIPOutputStream]}
  Base64: {words: [base64, b64encode, b64decode, btoa, atob]}
  HMAC: {words: [hmac]}
  AES: {words: [aes]}
  RSA: {words: [rsa]}
  bcrypt: {roles: [hash], words: [bcrypt]}
  MD5: {roles: [hash], words: [md5]}
  SHA-1: {roles: [hash], words: [sha1]}
  SHA-256: {roles: [hash], words: [sha256]}
  SHA-384: {roles: [hash], words: [sha384]}
  SHA-512: {roles: [hash], words: [sha512]}
  SHA-3: {roles: [hash], words: [sha3]}
  BLAKE2: {roles: [hash], words: [blake2, blake2b, blake2s]}
  Argon2: {roles: [hash], words: [argon2, argon2id]}
  PBKDF2: {roles: [hash], words: [pbkdf2]}
  CRC32: {roles: [hash], words: [crc32]}
  Ed25519: {words: [ed25519]}
