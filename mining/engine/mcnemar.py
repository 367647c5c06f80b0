"""McNemar's exact test, for independent rows and for rows in clusters. The first needs no numeric library."""

import math
from collections import Counter
from collections.abc import Mapping

NEGLIGIBLE = 1e-17  # a term this much smaller than the sum cannot change a float
MOST_EXACT = 20_000  # leads in all; beyond, the normal curve serves


def mcnemar_p(only_first_right: int, only_second_right: int) -> float:
    """The two-sided p that two models are equally accurate, from the rows that only one of them got right."""
    fewer, more = sorted((only_first_right, only_second_right))
    log_largest = math.lgamma(fewer + more + 1) - math.lgamma(fewer + 1) - math.lgamma(more + 1)
    # The binomial tail from `fewer` down, as multiples of its largest term.
    term = tail = 1.0
    step = 0
    while term > tail * NEGLIGIBLE:
        term *= (fewer - step) / (more + step + 1)
        tail += term
        step += 1
    return min(2 * tail * math.exp(log_largest - (fewer + more) * math.log(2)), 1.0)


def clustered_p(leads: Mapping[int, int]) -> float:
    """The same p where rows come in clusters, such as one crane's inspections, and only clusters are independent.

    A cluster's lead is its rows that only the first model got right, less those that only the second did. `leads` has
    the number of clusters with each. The p is how often giving each lead a random sign makes a sum so far from 0.
    """
    sizes: Counter[int] = Counter()
    for lead, clusters in leads.items():
        if lead:
            sizes[abs(lead)] += clusters
    total = sum(size * clusters for size, clusters in sizes.items())
    margin = abs(sum(lead * clusters for lead, clusters in leads.items()))
    if sizes.keys() <= {1}:
        return mcnemar_p(leads.get(1, 0), leads.get(-1, 0))
    if total > MOST_EXACT:
        return math.erfc(margin / math.sqrt(2 * sum(size**2 * clusters for size, clusters in sizes.items())))

    import numpy as np

    # The chance of each sum of the leads that turn out positive, as far as the tail reaches.
    chances = np.zeros((total - margin) // 2 + 1)
    chances[0] = 1.0
    for size, clusters in sizes.items():
        # How many clusters of this size turn out positive is binomial, and each moves the sum by `size`.
        log_factorials = np.array([math.lgamma(count + 1) for count in range(clusters + 1)])
        binomial = np.exp(log_factorials[-1] - log_factorials - log_factorials[::-1] - clusters * math.log(2))
        for start in range(min(size, len(chances))):
            sums = chances[start::size]
            sums[:] = np.convolve(sums, binomial[: len(sums)])[: len(sums)]
    return min(2 * float(chances.sum()), 1.0)
