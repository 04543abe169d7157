"""Events that several permit tests start from."""

from erosiondesk.law import events as ev
from tests.offices import d

COMPLETE = ev.ApplicationComplete(on=d("5/3"))
ISSUED = (COMPLETE, ev.Approved(on=d("5/12")), ev.PermitIssued(on=d("5/14")))
INFO_REQUESTED = (COMPLETE, ev.InformationRequested(on=d("5/14")))


def last_step(assessment):
    return next(step for step in reversed(assessment.result.steps) if step.event.order > 0)
