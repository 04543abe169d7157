"""The fields that say what and where the municipality is."""

from msgspec.structs import replace

from erosiondesk import municipality
from erosiondesk.fields import FieldSpec, FieldType, specs_of
from erosiondesk.gui.forms.field_set import FieldSet
from erosiondesk.law.packs.localizing import with_kind, with_wisconsin_law
from erosiondesk.law.rules.pack import WISCONSIN, Pack
from erosiondesk.office.core.settings import Village
from erosiondesk.problems import Problem, Refused

TIME_ZONES = {
    "America/New_York": "Eastern",
    "America/Chicago": "Central",
    "America/Denver": "Mountain",
    "America/Phoenix": "Arizona",
    "America/Los_Angeles": "Pacific",
    "America/Anchorage": "Alaska",
    "Pacific/Honolulu": "Hawaii",
    "America/Puerto_Rico": "Atlantic",
}
_OF_THE_PACK = {
    "kind": FieldSpec("Kind", FieldType.CHOICE, required=True, choices=municipality.KINDS),
    "state": FieldSpec("State", required=True),
    "time_zone": FieldSpec(
        "Time zone", FieldType.CHOICE, required=True, choices=TIME_ZONES, is_open=True
    ),
    "wisconsin_law": FieldSpec("Use the rules that come from Wisconsin law", FieldType.FLAG),
}


class PlaceFields(FieldSet):
    """The name, kind, state, time zone and permit numbering."""

    def __init__(self, village: Village, pack: Pack) -> None:
        super().__init__()
        name, *numbering = specs_of(Village).items()
        for key, spec in (name, *_OF_THE_PACK.items(), *numbering):
            self.add(key, spec, beside=key in ("state", "time_zone", "prefix"))
        self.fill(village)
        self._name = village.name
        self.fill({key: getattr(pack, key) for key in _OF_THE_PACK})
        self.editor("name").changed.connect(self._follow_name)
        self.editor("state").changed.connect(self._follow_state)

    def village(self) -> Village:
        values = self.values()
        name, kind = values["name"], municipality.KINDS[values["kind"]]
        if name != self._name and not municipality.KINDS.keys() & set(name.lower().split()):
            advice = f"Letters would say “the {name}”. Enter it in full, as “{kind} of {name}”."
            raise Refused(Problem(advice, "name"))
        return Village(**{name: values[name] for name in specs_of(Village)})

    def applied_to(self, pack: Pack) -> Pack:
        values = self.values()
        pack = with_wisconsin_law(with_kind(pack, values["kind"]), values["wisconsin_law"])
        return replace(pack, state=values["state"], time_zone=values["time_zone"])

    def _follow_name(self) -> None:
        words = self.value("name").lower().split()
        if kind := next((x for x in (*words[:1], *words[-1:]) if x in municipality.KINDS), None):
            self.fill({"kind": kind})

    def _follow_state(self) -> None:
        self.fill({"wisconsin_law": self.value("state").lower() in (WISCONSIN.lower(), "wi")})
