"""Items that stand or fall together, and how many independent samples they amount to."""

from collections.abc import Hashable, Iterable

import numpy as np
from numpy.typing import NDArray

from auditor.answers.boolean import LABEL_WORDS, label_word
from auditor.core.rows import Row
from auditor.results.rates import CONFIDENCE, Z

Clusters = NDArray[np.intp]
Shares = NDArray[np.float64]


def find_clusters(facts: Iterable[Row | None]) -> Clusters | None:
    """A number for each item, shared by those with one passage or one `pair_id`. None when no two share any."""
    first: dict[Hashable, int] = {}
    links, count = [], 0
    for count, fact in enumerate(facts, 1):
        for column, cell in enumerate((fact.claim.context, fact.claim.extra.get("pair_id")) if fact else ()):
            if cell is not None and LABEL_WORDS.get(label_word(cell), True) is not None:
                other = first.setdefault((column, " ".join(str(cell).split())), count - 1)
                links += [(other, count - 1)] * (other != count - 1)
    if not links:
        return None
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    graph = coo_array((np.ones(len(links)), tuple(np.transpose(links))), shape=(count, count))
    return np.asarray(connected_components(graph, directed=False)[1], np.intp)


def independent_samples(hits: Shares, counted: Shares, clusters: Clusters) -> float:
    """The size of a simple sample that would be as precise, after Korn and Graubard.

    The variance is the jackknife's over clusters. When they are few, or a few outweigh the rest, that says little. So
    it is mixed with one part of the worst case, in which a cluster's items always agree, and Student's t widens it.
    The result is never below that worst case.
    """
    from scipy.special import stdtrit

    own = np.unique(clusters, return_inverse=True)[1]
    sizes, right = np.bincount(own, counted), np.bincount(own, hits)
    total = float(sizes.sum())
    if not total or sizes.max() <= 1:
        return total
    fewest, share = total**2 / float(sizes @ sizes), float(right.sum()) / total
    freedom = float(sizes @ sizes) ** 2 / float((sizes**4).sum()) - 1
    if freedom < 1 or not 0 < share < 1:
        return fewest
    jackknife = float((((right - share * sizes) / (total - sizes)) ** 2).sum())
    variance = (freedom * jackknife + share * (1 - share) / fewest) / (freedom + 1)
    estimated = min(total, share * (1 - share) / variance)
    return max(fewest, estimated * (Z / float(stdtrit(freedom, (1 + CONFIDENCE) / 2))) ** 2)
