"""Developments and their lots, for tests."""

from decimal import Decimal

from erosiondesk.law.site import Site
from erosiondesk.office.cases import cases
from erosiondesk.office.lots import lots, new_lots
from tests.offices import d, issue


def develop(desk):
    """Oak Hills: five acres, permitted on May 14. Waterford's 180 days end on November 10."""
    site = Site(disturbed_sq_ft=Decimal(5 * 43_560), plat=True)
    return issue(desk, name="Oak Hills", address="", applicant="Dell Land Co.", site=site)


def add_lots(desk, developer_id, typed="1-3", on="5/20", **shared):
    new = new_lots.paired(new_lots.labels_in(typed), [])
    shared = new_lots.Shared(on=d(on), **shared)
    return new_lots.add(desk, cases.get(desk, developer_id), new, shared)


def tiles(desk, developer_id):
    return lots.of_development(desk, developer_id)
