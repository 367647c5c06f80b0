"""McNemar's exact test. Needs no numeric library, so a page can run it."""

import math

NEGLIGIBLE = 1e-17  # a term this much smaller than the sum cannot change a float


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
