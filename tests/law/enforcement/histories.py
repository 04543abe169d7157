"""Events that several enforcement tests start from."""

from datetime import time
from decimal import Decimal as D

from erosiondesk.law import events as ev
from tests.offices import d

PERMIT = (
    ev.ApplicationComplete(on=d("5/3")),
    ev.Approved(on=d("5/12")),
    ev.SuretyPosted(on=d("5/13"), amount=D(2500), surety=1),
    ev.PermitIssued(on=d("5/14")),
)
STOP = ev.StopWorkPosted(on=d("8/30"), at=time(15), served="posted")
FINDING = "Grading went on"
