"""Conditions on a site that a pack can name in a rule's `when`. None means unknown."""

from collections.abc import Callable, Iterable
from decimal import Decimal

from erosiondesk.law.pack import R
from erosiondesk.law.site import Site


def _area_at_least(site: Site, limit: Decimal | None) -> bool | None:
    if site.disturbed_sq_ft is None or limit is None:
        return None
    return site.disturbed_sq_ft >= limit


CONDITIONS: dict[str, Callable[[Site, Decimal | None], bool | None]] = {
    "": lambda site, limit: True,
    "area_at_least": _area_at_least,
    "village_finding": lambda site, limit: site.village_finding,
}


def first_that_fits(variants: Iterable[R], site: Site) -> tuple[R | None, bool]:
    """The first variant whose condition holds, and whether a missing fact might change that."""
    unsure = False
    for rule in variants:
        holds = CONDITIONS[rule.when](site, rule.limit)
        if holds:
            return rule, unsure
        unsure = unsure or holds is None
    return None, unsure
