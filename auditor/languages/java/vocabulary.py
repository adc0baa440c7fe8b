"""Java's own names."""

from auditor.languages.shared.words import words

KEYWORDS = words(
    "abstract assert boolean break byte case catch char class continue default do double else enum extends final "
    "finally float for if implements import instanceof int interface long native new package private protected public "
    "return short static super switch synchronized this throw throws transient try void volatile while null true false"
)
# The common classes of java.lang. Any other is taken for a name of unknown origin.
BUILTINS = words(
    "Appendable ArithmeticException AssertionError AutoCloseable Boolean Byte CharSequence Character Class "
    "ClassCastException ClassLoader Cloneable Comparable Deprecated Double Enum Error Exception Float "
    "FunctionalInterface IllegalArgumentException IllegalStateException IndexOutOfBoundsException Integer "
    "InterruptedException Iterable Long Math NullPointerException Number NumberFormatException Object Override "
    "Runnable Runtime RuntimeException SafeVarargs Short String StringBuffer StringBuilder SuppressWarnings System "
    "Thread ThreadLocal Throwable UnsupportedOperationException Void"
)

# The direct bases of the standard classes that projects most often extend.
_BASES = {
    name: bases.split()
    for bases, names in {
        "": (
            "Object AutoCloseable Cloneable Comparable Comparator Iterable Iterator Runnable Serializable Type Map "
            "Callable Supplier Consumer Function Predicate Executor ThreadFactory Future Flushable Appendable Readable "
            "CharSequence RandomAccess Annotation InvocationHandler EventListener Wrapper CommonDataSource Driver"
        ),
        "Serializable": "Throwable Number Externalizable",
        "Cloneable Comparable Serializable": "Date",
        "Comparable Constable Serializable": "Enum",
        "Throwable": "Error Exception",
        "Error": "AssertionError",
        "Exception": "RuntimeException IOException InterruptedException TimeoutException ParseException",
        "Exception Iterable": "SQLException",
        "IOException": "EOFException FileNotFoundException InterruptedIOException",
        "RuntimeException": (
            "IllegalArgumentException IllegalStateException UnsupportedOperationException NullPointerException "
            "IndexOutOfBoundsException NoSuchElementException UncheckedIOException ClassCastException "
            "ArithmeticException SecurityException"
        ),
        "IllegalArgumentException": "NumberFormatException",
        "AutoCloseable": "Closeable",
        "AutoCloseable Wrapper": "Connection Statement ResultSet",
        "Statement": "PreparedStatement",
        "CommonDataSource Wrapper": "DataSource",
        "Closeable": "InputStream",
        "Closeable Flushable": "OutputStream",
        "Closeable Readable": "Reader",
        "Appendable Closeable Flushable": "Writer",
        "InputStream": "FilterInputStream",
        "OutputStream": "FilterOutputStream",
        "Runnable": "Thread TimerTask",
        "Iterator": "ListIterator",
        "Iterable": "Collection",
        "Collection": "Set Queue AbstractCollection SequencedCollection",
        "SequencedCollection": "List",
        "Queue": "BlockingQueue",
        "Queue SequencedCollection": "Deque",
        "AbstractCollection List": "AbstractList",
        "AbstractCollection Set": "AbstractSet",
        "AbstractList RandomAccess Cloneable Serializable": "ArrayList",
        "AbstractSet Cloneable Serializable": "HashSet",
        "Map": "AbstractMap ConcurrentMap SequencedMap",
        "SequencedMap": "SortedMap",
        "AbstractMap Cloneable Serializable": "HashMap",
        "HashMap SequencedMap": "LinkedHashMap",
    }.items()
    for name in names.split()
}
INTERFACE_MEMBERS: dict[str, tuple[str, ...]] = {
    "AutoCloseable": ("close",),
    "Cloneable": (),
    "Closeable": ("close",),
    "Comparable": ("compareTo",),
    "Iterable": ("forEach", "iterator", "spliterator"),
    "Runnable": ("run",),
    "Serializable": (),
}


def standard_ancestors(name: str) -> list[str] | None:
    package, _, name = name.rpartition(".")
    if name not in _BASES or (package and not package.startswith(("java.", "javax.sql"))):
        return None
    return [each for base in _BASES[name] for each in (base, *(standard_ancestors(base) or ()))]


# Of every object, and of every enum.
UNIVERSAL_MEMBERS = frozenset(
    [
        "clone",
        "equals",
        "finalize",
        "getClass",
        "hashCode",
        "notify",
        "notifyAll",
        "toString",
        "wait",
        "compareTo",
        "name",
        "ordinal",
        "valueOf",
        "values",
    ]
)
