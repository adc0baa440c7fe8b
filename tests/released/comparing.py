"""Where today's output departs from what is expected. A path is a list of keys and positions."""

import math

MISSING = "<missing>"


def differences(expected, actual, *, exact=False, grows=False, path=()):
    """Yields (path, expected, actual). Added keys count only when `exact`."""
    if isinstance(expected, dict) and isinstance(actual, dict):
        for key in {**expected, **actual} if exact else expected:
            pair = expected.get(key, MISSING), actual.get(key, MISSING)
            yield from differences(*pair, exact=exact, grows=grows, path=(*path, key))
    elif isinstance(expected, list) and isinstance(actual, list) and len(expected) == len(actual):
        for position, pair in enumerate(zip(expected, actual, strict=True)):
            yield from differences(*pair, exact=exact, grows=grows, path=(*path, position))
    elif isinstance(expected, list) and isinstance(actual, list) and grows:
        rest = iter(actual)
        if not all(any(not any(differences(item, other, grows=True)) for other in rest) for item in expected):
            yield path, expected, actual
    elif path[-2:] == ("rules", "hash") or path[-1:] == ("rules_hash",):
        # It covers the shipped packs, which change with each release.
        yield from [] if len(str(actual)) == len(str(expected)) else [(path, expected, actual)]
    elif not _same(expected, actual):
        yield path, expected, actual


def vanished_keys(recorded, now, path=()):
    """Yields their paths. Where a list changed its length, some item must still have each key."""
    if isinstance(recorded, dict):
        for key, value in recorded.items():
            if isinstance(now, dict) and key in now:
                yield from vanished_keys(value, now[key], (*path, key))
            else:
                yield (*path, key)
    elif isinstance(recorded, list):
        items = now if isinstance(now, list) else [None]
        for position, item in enumerate(recorded):
            heirs = [items[position]] if len(items) == len(recorded) else items
            losses = [set(vanished_keys(item, heir, (*path, position))) for heir in heirs]
            yield from sorted(set.intersection(*losses) if losses else (), key=str)


def text_holds(expected, actual, grows=False):
    rest = iter(actual.splitlines())
    return all(line in rest for line in expected.splitlines()) if grows else expected == actual


def _same(expected, actual):
    if type(expected) is not type(actual):  # Python holds True, 1 and 1.0 equal. A reader of JSON may not.
        return False
    # The last digits of a statistic depend on the processor and on SciPy's version.
    return math.isclose(expected, actual, abs_tol=1e-14) if isinstance(expected, float) else expected == actual
