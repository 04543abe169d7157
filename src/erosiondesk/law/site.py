"""The facts about a site that the rules ask for. One left out is unknown, not zero."""

from decimal import Decimal
from typing import Annotated

from msgspec import Struct

from erosiondesk.law.asks import Ask, Shape


class Site(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    disturbed_sq_ft: Annotated[
        Decimal | None, Ask("Area disturbed", Shape.AREA, "1.5 acres, or 8,000 sq ft")
    ] = None
    cut_fill_cu_yd: Annotated[Decimal | None, Ask("Cut and fill, cu yd", Shape.NUMBER)] = None
    pipe_ft: Annotated[Decimal | None, Ask("Underground pipe, ft", Shape.NUMBER)] = None
    slope_percent: Annotated[Decimal | None, Ask("Steepest slope, %", Shape.NUMBER)] = None
    common_plan_sq_ft: Annotated[
        Decimal | None, Ask("Whole development", Shape.AREA, "If it is part of one")
    ] = None
    estimated_cost: Annotated[Decimal | None, Ask("Estimated cost", Shape.MONEY)] = None
    months: Annotated[Decimal | None, Ask("Months of work", Shape.NUMBER, most=600)] = None
    site_type: Annotated[str, Ask("Type of site")] = ""
    began_early: Annotated[bool, Ask("Work began before the application", Shape.FLAG)] = False
    developers_agreement: Annotated[bool, Ask("Under a developer's agreement", Shape.FLAG)] = False
    plat: Annotated[bool, Ask("Needs a plat, or builds on a platted lot", Shape.FLAG)] = False
    certified_survey: Annotated[
        bool, Ask("Needs a certified survey, or builds on its lot", Shape.FLAG)
    ] = False
    road_work: Annotated[bool, Ask("Street, road or bridge work", Shape.FLAG)] = False
    agricultural: Annotated[bool, Ask("Farming or gardening", Shape.FLAG)] = False
    forestry: Annotated[bool, Ask("Forestry or tree harvest", Shape.FLAG)] = False
    building: Annotated[bool, Ask("Includes a farm building, drive or yard", Shape.FLAG)] = False
    dwelling_code: Annotated[bool, Ask("A house under the state dwelling code", Shape.FLAG)] = False
    federal_exempt: Annotated[bool, Ask("Exempt from a federal discharge permit", Shape.FLAG)] = (
        False
    )
    county_or_state: Annotated[bool, Ask("The county or state has taken over", Shape.FLAG)] = False
    outside_village: Annotated[bool, Ask("Outside the village", Shape.FLAG)] = False
    routine_maintenance: Annotated[bool, Ask("Routine maintenance", Shape.FLAG)] = False
    state_agency: Annotated[bool, Ask("Work by a state agency", Shape.FLAG)] = False
    village_finding: Annotated[bool, Ask("Taken in by the village's finding", Shape.FLAG)] = False
    no_runoff_leaves: Annotated[bool, Ask("No runoff leaves the site", Shape.FLAG)] = False
