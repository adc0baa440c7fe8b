"""Rust's own names."""

from auditor.languages.shared.words import words

KEYWORDS = words(
    "as async await break const continue crate dyn else enum extern false fn for if impl in let loop match mod move "
    "mut pub ref return self Self static struct super trait true type unsafe use where while"
)
# Where the prelude takes each name from.
PRELUDE = {
    name: f"std.{module}"
    for module, names in {
        "boxed": "Box",
        "clone": "Clone",
        "cmp": "Eq Ord PartialEq PartialOrd",
        "convert": "AsMut AsRef From Into TryFrom TryInto",
        "default": "Default",
        "iter": "Extend FromIterator IntoIterator Iterator",
        "marker": "Copy Send Sized Sync",
        "mem": "drop",
        "ops": "Drop Fn FnMut FnOnce",
        "option": "Option",
        "option.Option": "None Some",
        "result": "Result",
        "result.Result": "Err Ok",
        "string": "String ToString",
        "vec": "Vec",
    }.items()
    for name in names.split()
}
# Macros of the standard library, anyhow and log whose arguments are plain expressions. Any other's may be anything.
EXPRESSION_MACROS = words(
    "assert assert_eq assert_ne dbg debug_assert debug_assert_eq debug_assert_ne eprint eprintln format format_args "
    "panic print println todo unimplemented unreachable vec write writeln "
    "anyhow bail ensure debug error info trace warn"
)
PRIMITIVES = words("bool char f32 f64 i8 i16 i32 i64 i128 isize str u8 u16 u32 u64 u128 usize dyn fn impl mut")
# Of the traits that are most often implemented.
SUPERTRAITS: dict[str, tuple[str, ...]] = {
    **dict.fromkeys(
        words(
            "AsRef Clone Debug Default Deref Deserialize Display Drop From FromStr "
            "Hash Iterator PartialEq Serialize TryFrom"
        ),
        (),
    ),
    "Copy": ("Clone",),
    "Eq": ("PartialEq",),
    "PartialOrd": ("PartialEq",),
    "Ord": ("Eq", "PartialOrd", "PartialEq"),
    "Error": ("Debug", "Display"),
}
# The methods of those that have few.
TRAIT_METHODS = {
    trait: methods.split()
    for traits, methods in {
        "AsRef": "as_ref",
        "Clone": "clone clone_from",
        "Copy Eq": "",
        "Debug Display": "fmt to_string",
        "Default": "default",
        "Deserialize": "deserialize",
        "Drop": "drop",
        "Error": "cause description source",
        "From": "from into",
        "FromStr": "from_str",
        "Hash": "hash hash_slice",
        "Ord": "clamp cmp max min",
        "PartialEq": "eq ne",
        "PartialOrd": "ge gt le lt partial_cmp",
        "Serialize": "serialize",
        "TryFrom": "try_from try_into",
    }.items()
    for trait in traits.split()
}
# Types that pass a method call on to what they hold.
POINTERS = words("Arc Box Cow MutexGuard Pin Rc Ref RefMut")
# By the standard library's `impl`s for every type.
UNIVERSAL_MEMBERS = frozenset(
    [
        "borrow",
        "borrow_mut",
        "clone_into",
        "from",
        "into",
        "into_iter",
        "to_owned",
        "to_string",
        "try_from",
        "try_into",
        "type_id",
    ]
)
