"""The facts about a site that the rules ask for. One left out is unknown, not zero."""

from decimal import Decimal
from typing import Annotated, Any

from msgspec import Struct
from msgspec.structs import replace

from erosiondesk.fields import FieldSpec, FieldType
from erosiondesk.law import own_values
from erosiondesk.law.own_values import OWN, OwnValue


class Site(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """The measurements and yes-or-no facts of a construction site."""

    disturbed_sq_ft: Annotated[
        Decimal | None, FieldSpec("Area disturbed", FieldType.AREA, "1.5 acres, or 8,000 sq ft")
    ] = None
    cut_fill_cu_yd: Annotated[
        Decimal | None, FieldSpec("Cut and fill, cu yd", FieldType.NUMBER)
    ] = None
    pipe_ft: Annotated[Decimal | None, FieldSpec("Underground pipe, ft", FieldType.NUMBER)] = None
    slope_percent: Annotated[Decimal | None, FieldSpec("Steepest slope, %", FieldType.NUMBER)] = (
        None
    )
    common_plan_sq_ft: Annotated[
        Decimal | None, FieldSpec("Whole development", FieldType.AREA, "If it is part of one")
    ] = None
    estimated_cost: Annotated[Decimal | None, FieldSpec("Estimated cost", FieldType.MONEY)] = None
    months: Annotated[
        Decimal | None, FieldSpec("Months of work", FieldType.NUMBER, maximum=600)
    ] = None
    site_type: Annotated[str, FieldSpec("Type of site")] = ""
    began_early: Annotated[bool, FieldSpec("Work began before the application", FieldType.FLAG)] = (
        False
    )
    developers_agreement: Annotated[
        bool, FieldSpec("Under a developer's agreement", FieldType.FLAG)
    ] = False
    plat: Annotated[bool, FieldSpec("Needs a plat, or builds on a platted lot", FieldType.FLAG)] = (
        False
    )
    certified_survey: Annotated[
        bool, FieldSpec("Needs a certified survey, or builds on its lot", FieldType.FLAG)
    ] = False
    road_work: Annotated[bool, FieldSpec("Street, road or bridge work", FieldType.FLAG)] = False
    agricultural: Annotated[bool, FieldSpec("Farming or gardening", FieldType.FLAG)] = False
    forestry: Annotated[bool, FieldSpec("Forestry or tree harvest", FieldType.FLAG)] = False
    building: Annotated[
        bool, FieldSpec("Includes a farm building, drive or yard", FieldType.FLAG)
    ] = False
    dwelling_code: Annotated[
        bool, FieldSpec("A house under the state dwelling code", FieldType.FLAG)
    ] = False
    federal_exempt: Annotated[
        bool, FieldSpec("Exempt from a federal discharge permit", FieldType.FLAG)
    ] = False
    county_or_state: Annotated[
        bool, FieldSpec("The county or state has taken over", FieldType.FLAG)
    ] = False
    outside_village: Annotated[bool, FieldSpec("Outside the municipality", FieldType.FLAG)] = False
    routine_maintenance: Annotated[bool, FieldSpec("Routine maintenance", FieldType.FLAG)] = False
    state_agency: Annotated[bool, FieldSpec("Work by a state agency", FieldType.FLAG)] = False
    village_finding: Annotated[
        bool, FieldSpec("Covered by the office's finding", FieldType.FLAG)
    ] = False
    no_runoff_leaves: Annotated[bool, FieldSpec("No runoff leaves the site", FieldType.FLAG)] = (
        False
    )
    #: The facts that the office has added.
    own: tuple[OwnValue, ...] = ()

    def value_of(self, name: str) -> Any:
        return own_values.value_of(self.own, name) if name.startswith(OWN) else getattr(self, name)


def as_lot_of(lot: Site, development: Site) -> Site:
    """The lot's facts, with the largest area that either case gives for the whole development."""
    areas = (lot.common_plan_sq_ft, development.common_plan_sq_ft, development.disturbed_sq_ft)
    return replace(lot, common_plan_sq_ft=max(filter(None, areas), default=None))
