"""Go's own names, and how it names packages."""

from auditor.languages.shared.words import words

KEYWORDS = words(
    "break case chan const continue default defer else fallthrough for func go goto if import interface map package "
    "range return select struct switch type var nil true false iota"
)
BUILTINS = words(
    "any append bool byte cap clear close comparable complex copy delete error float32 float64 imag int int8 int16 "
    "int32 int64 len make max min new panic print println real recover rune string uint uint8 uint16 uint32 uint64"
)
# The standard packages whose whole path is one word.
STANDARD = words(
    "bufio bytes cmp context crypto embed encoding errors expvar flag fmt hash html image io iter log maps math mime "
    "net os path plugin reflect regexp runtime slices sort strconv strings sync syscall testing time unicode unsafe"
)
# The methods of the standard interfaces that types most often meet.
INTERFACES = {
    "error": ("Error",),
    "fmt.Stringer": ("String",),
    "http.Handler": ("ServeHTTP",),
    "http.RoundTripper": ("RoundTrip",),
    "json.Marshaler": ("MarshalJSON",),
    "json.Unmarshaler": ("UnmarshalJSON",),
    "encoding.TextMarshaler": ("MarshalText",),
    "encoding.TextUnmarshaler": ("UnmarshalText",),
    "driver.Valuer": ("Value",),
    "sql.Scanner": ("Scan",),
    "io.ReadCloser": ("Read", "Close"),
    "io.ReadWriter": ("Read", "Write"),
    "io.WriteCloser": ("Write", "Close"),
    "io.Closer": ("Close",),
    "io.Reader": ("Read",),
    "io.Writer": ("Write",),
    "sort.Interface": ("Len", "Less", "Swap"),
}
