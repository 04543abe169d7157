"""The office's own wording of a letter."""

from msgspec.structs import replace

from erosiondesk.office.config import configure
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.settings import Settings
from erosiondesk.office.letters import kinds, merge
from erosiondesk.office.letters.letter_kind import LetterKind
from erosiondesk.problems import Problem, refuse_if_any


def save(
    desk: Desk, settings: Settings, kind: LetterKind, wording: str, signer: int | None = None
) -> None:
    """Keep the office's own wording. The standard wording is not stored, so upgrades reach it."""
    refuse_if_any(merge.problems(wording, kinds.labels(kind, settings.pack)))
    refuse_if_any(
        Problem(f"This letter must include {{{{ {name} }}}}.", "wording")
        for name in left_out_of(wording, kind)
    )
    own = {name: text for name, text in settings.wording.items() if name != kind.id}
    if wording.strip() != kind.standard_wording:
        own[kind.id] = wording.strip()
    signers = {name: n for name, n in (settings.signers | {kind.id: signer}).items() if n}
    configure.save(desk, replace(settings, wording=own, signers=signers))


def left_out_of(wording: str, kind: LetterKind) -> list[str]:
    """The merge fields that the letter must state, but that neither wording nor heading has."""
    shown = {*merge.names_in(wording), *(field.name for field in kind.heading)}
    return [name for name in kind.must_state if name not in shown]
