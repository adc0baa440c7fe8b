"""The names that belong to JavaScript, TypeScript and Node.js."""

from auditor.languages.shared.words import words

KEYWORDS = words(
    "as async await break case catch class const continue default delete do else enum export extends false finally for "
    "from function if implements import in instanceof interface let new null of private protected public readonly "
    "return static super switch this throw true try type typeof undefined var void while yield"
)
BUILTINS = words(
    "Array Boolean Buffer Date Error JSON Map Math Number Object Promise RegExp Set String Symbol URL clearInterval "
    "clearTimeout console document fetch globalThis isNaN parseFloat parseInt process setInterval setTimeout window"
)
PRIMITIVES = words("any bigint boolean never null number object string symbol this undefined unknown void")
NODE_MODULES = words(
    "assert buffer child_process cluster crypto dgram dns events fs http http2 https module net os path perf_hooks "
    "process querystring readline stream timers tls tty url util vm worker_threads zlib"
)
# In the order in which a module's name is tried with them.
SUFFIXES = (".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs")
# Of every object or class.
UNIVERSAL_MEMBERS = frozenset(
    ["constructor", "hasOwnProperty", "length", "name", "prototype", "toLocaleString", "toString", "valueOf"]
)
