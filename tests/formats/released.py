"""Offices that the first release saved on June 10, 2027, with Waterford's ordinance."""

import lzma

from tests.paths import FORMATS

DEMO = FORMATS / "0007.erosiondesk.xz"
#: Cases that it got wrong. Each has sent every letter that it offered.
#:
#: V-2027-001   A violation from Apr 1, compliance on Apr 10, and then the same one from Mar 28.
#: V-2027-002   The owner and the contractor each violate 250-9A from May 1 through May 10.
#: EC-2026-001  A permit of Sep 15, 2026 expires, and a new application is complete on May 3.
#: EC-2027-001  The village does work under a stop-work order, and mails its bill on Mar 9.
#: EC-2027-002  Ann Able's permit is transferred to Bo Buyer, and then printed in her name.
REAL_CASES = FORMATS / "real-cases" / "0007.erosiondesk.xz"


def copy_of(saved, folder):
    path = folder / "office.erosiondesk"
    path.write_bytes(lzma.decompress(saved.read_bytes()))
    return path
