Python:
  files:
    pyproject.toml: |
      [build-system]
      requires = ["hatchling"]
      [project]
      name = "shop"
      # flask was dropped
      dependencies = ["PyYAML>=6", "typing_extensions; python_version < '3.11'", "httpx[http2] @ https://example.invalid/a.zip"]
      [project.optional-dependencies]
      fast = ["orjson"]
      [dependency-groups]
      dev = ["pytest-xdist", {include-group = "lint"}]
    requirements-dev.txt: "ruff==1\n"
    docs/requirements.txt: "sphinx\n"
    poetry/pyproject.toml: |
      [tool.poetry.dependencies]
      click = "^8"
      rich = { version = "*", optional = true }
    listed/requirements.txt: |
      -r more/base.txt
      Django>=4 \
          --hash=sha256:00
      -e git+https://example.invalid/a.git#egg=alpha
      git+https://example.invalid/beta.git
      # celery
    listed/more/base.txt: "-r ../requirements.txt\nredis\n"
    lost/requirements.txt: "-r gone.txt\nclick\n"
    cfg/setup.cfg: "[options]\ninstall_requires =\n    attrs>=20  # why\n    six\n[options.extras_require]\ntest = mock\n"
    dynamic/pyproject.toml: "[project]\nname = \"a\"\ndynamic = [\"dependencies\"]\n[tool.setuptools.dynamic]\ndependencies = { file = [\"deps.txt\"] }\n"
    dynamic/deps.txt: "lxml\n"
    program/pyproject.toml: "[tool.black]\n"
    program/setup.py: "setup(install_requires=read())\n"
    broken/pyproject.toml: "[project\n"
    code/a.py: "import click\n"
  true: |
    pyproject.toml requires PyYAML
    . requires pyyaml
    . requires typing-extensions
    . requires httpx
    requirements-dev.txt requires ruff
    poetry requires click
    listed requires django
    listed requires redis
    listed requires alpha
    lost requires click
    cfg requires attrs
    cfg/setup.cfg requires six
    dynamic requires lxml
  false: |
    . requires flask
    . requires pytest
    pyproject.toml requires ruff
    listed requires celery
    cfg requires click
    dynamic requires click
  optional-dependency: |
    . requires orjson
    . requires pytest-xdist
    . requires hatchling
    . requires ruff
    poetry requires rich
    cfg requires mock
  inner-manifest: . requires sphinx
  other-spelling: . requires yaml
  named-in-string: listed requires beta
  unread-manifest: |
    lost requires flask
    program requires flask
  syntax-error: broken requires flask
  no-manifest: |
    code requires click
    code/a.py requires click
  not-a-name: . requires httpx>=1

Other languages:
  files:
    js/package.json: |
      {"dependencies": {"react-dom": "18", "@angular/core": "1", "old": "npm:lodash@3"},
       "peerDependencies": {"zod": "4", "pino": "1"}, "peerDependenciesMeta": {"pino": {"optional": true}},
       "devDependencies": {"vitest": "1"}}
    go/go.mod: |
      module example.com/a
      require github.com/gin-gonic/gin v1.9.0
      require (
          github.com/go-chi/chi/v5 v5.0.0
          golang.org/x/sys v0.1.0 // indirect
          // github.com/pkg/errors v0.9.1
      )
    rust/Cargo.toml: |
      [package]
      name = "a"
      [dependencies]
      serde_json = "1"
      http = { package = "reqwest", version = "1" }
      rayon = { version = "1", optional = true }
      [target.'cfg(unix)'.dependencies]
      libc = "0.2"
      [dev-dependencies]
      tempfile = "3"
    java/pom.xml: |
      <project xmlns="http://maven.apache.org/POM/4.0.0">
        <dependencyManagement><dependencies>
          <dependency><groupId>org.slf4j</groupId><artifactId>slf4j-api</artifactId></dependency>
        </dependencies></dependencyManagement>
        <dependencies>
          <dependency><groupId>com.google.guava</groupId><artifactId>guava</artifactId></dependency>
          <dependency><groupId>org.junit.jupiter</groupId><artifactId>junit-jupiter</artifactId><scope>test</scope></dependency>
          <!-- gson -->
        </dependencies>
      </project>
    java/child/pom.xml: <project><parent><artifactId>a</artifactId></parent></project>
    entity/pom.xml: '<!DOCTYPE a [<!ENTITY b "c">]><project>&b;</project>'
  true: |
    js requires react-dom
    js requires @angular/core
    js requires lodash
    js requires zod
    go requires github.com/gin-gonic/gin
    go requires gin
    go/go.mod requires github.com/go-chi/chi
    rust requires serde-json
    rust requires reqwest
    rust requires libc
    java requires guava
    java requires com.google.guava:guava
    java/child requires guava
  false: |
    js requires react
    go requires github.com/pkg/errors
    rust requires serde
    java requires gson
  optional-dependency: |
    js requires pino
    js requires vitest
    go requires golang.org/x/sys
    rust requires rayon
    rust requires tempfile
    java requires slf4j-api
    java requires junit-jupiter
  other-spelling: |
    js requires angular
    go requires github.com/gin-gonic/gin/binding
    java requires junit
  syntax-error: entity requires guava
