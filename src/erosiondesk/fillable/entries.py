"""What a form's answers would put in the records."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import date
from typing import Any

from msgspec.structs import replace

from erosiondesk import formatting
from erosiondesk.fields import specs_of
from erosiondesk.fillable import questions
from erosiondesk.fillable.reading import FilledForm
from erosiondesk.law import events as ev
from erosiondesk.law.replay.bmps import bmps_of
from erosiondesk.law.rules.facts import site_with
from erosiondesk.law.rules.pack import Pack
from erosiondesk.law.site import Site
from erosiondesk.mail.drafting import addresses_in
from erosiondesk.office.core import keys, parties
from erosiondesk.office.core.desk import Desk
from erosiondesk.office.core.records import ROLES, Case, CaseDetails, Party
from erosiondesk.problems import Problem, Refused
from erosiondesk.spreadsheets.values import split_list

Answers = Mapping[str, Any]


def details(answers: Answers, pack: Pack) -> CaseDetails:
    """The case that an application describes."""

    def text(name: str) -> str:
        return str(answers.get(name, ""))

    people = {role: Party(text(role)) for role in ROLES}
    contact = {"address": text("mailing_address"), "phone": text("phone"), "email": text("email")}
    people["applicant"] = Party(text("applicant"), **contact)  # type: ignore[arg-type]
    people["owner"] = Party(text("owner"), address=text("owner_address"))
    return CaseDetails(
        name=text("name"),
        address=text("address"),
        description=text("description"),
        parcels=split_list(text("parcel")),
        site=_with_answers(Site(), answers, pack),
        parties={role: party for role, party in people.items() if party.name},
    )


def _with_answers(site: Site, answers: Answers, pack: Pack) -> Site:
    area = {"disturbed_sq_ft": answers["area"]} if "area" in answers else {}
    return site_with(site, pack, {**answers, **area})


def corrected(case: Case, answers: Answers) -> tuple[CaseDetails, list[str]]:
    """The case as a newer copy of its application has it, and a sentence on each difference.

    A question that is left blank changes nothing.
    """
    before, given = replace(case.details, site=case.site), details(answers, case.rules.pack)
    texts = {x: getattr(given, x) for x in (*specs_of(CaseDetails), "parcels")}
    people = {
        role: party
        for role, party in given.parties.items()
        if role not in before.parties or keys.key(before.parties[role].name) != keys.key(party.name)
    }
    after = replace(
        before,
        **{name: value for name, value in texts.items() if value},
        site=_with_answers(before.site, answers, case.rules.pack),
        parties=before.parties | people,
    )
    old = before.in_words()
    return after, [
        f"{label}: {text}. The case has {old.get(label, 'nothing')}."
        for label, text in after.in_words().items()
        if old.get(label) != text
    ]


def application_notes(desk: Desk, answers: Answers) -> Iterator[str]:
    """A sentence on each flaw, and on each contact detail that will not replace one on file."""
    if answers and "signed_by" not in answers:
        yield "The form is not signed."
    if (email := answers.get("email")) and not addresses_in(email):
        yield f"“{email}” is not an e-mail address."
    asked = {
        "applicant": {"mailing_address": "address", "phone": "phone", "email": "email"},
        "owner": {"owner_address": "address"},
    }
    for role, fields in asked.items():
        known = parties.find(desk, answers[role]) if role in answers else None
        for question, name in fields.items():
            label, given = questions.PEOPLE[question].label.lower(), answers.get(question)
            if given and role not in answers:
                yield f"The form gives the {label} “{given}”, but names no {role}."
            elif (
                given
                and known
                and (on_file := getattr(known, name))
                and keys.key(on_file) != keys.key(given)
            ):
                yield f"The form gives the {label} “{given}”, but “{on_file}” stays on file."


def permittee_events(answers: Answers, case: Case, received: date) -> list[ev.Event]:
    """What the permittee reports that is new to the case. One form can be sent many times."""
    found: list[ev.Event] = []
    if started := answers.get("started_on"):
        if not any(isinstance(e, ev.WorkStarted) for e in case.events):
            found.append(ev.WorkStarted(on=started, at=answers.get("started_at")))
        if not any(isinstance(e, ev.StartNoticeReceived) for e in case.events):
            found.append(ev.StartNoticeReceived(on=received))
    bmps = {keys.key(bmp.name): bmp for bmp in bmps_of(case.events)}
    installed = {
        (keys.key(e.practice), e.on) for e in case.events if isinstance(e, ev.BmpInstalled)
    }
    is_news = False
    for _, row in _rows(answers, questions.BMP, questions.BMP_ROWS, "installed"):
        name, day = keys.key(row.get("bmp", "")), row["installed"]
        known = bmps.get(name)
        is_latest = known is not None and known.installed == day
        if is_new := not (is_latest or (name, day) in installed):
            found.append(ev.BmpInstalled(on=day, practice=row.get("bmp", "")))
        is_news |= is_new or bool(known and is_latest and not known.notified)
    found += [ev.BmpNoticeReceived(on=received)] * is_news
    logged = {e.when for e in case.events if isinstance(e, ev.SelfInspection)}
    for _, row in _rows(answers, questions.LOG, questions.LOG_ROWS, "on"):
        if (inspection := ev.SelfInspection(**row)).when not in logged and inspection not in found:
            found.append(inspection)
    return sorted(found, key=lambda event: event.on)


def permittee_differences(answers: Answers, case: Case) -> Iterator[str]:
    """A sentence on each answer that contradicts the case. A form never changes an entry."""
    advice = "If the form is right, correct the entry on the timeline."
    starts = [event.on for event in case.events if isinstance(event, ev.WorkStarted)]
    if starts and (started := answers.get("started_on")) and started not in starts:
        said, recorded = map(formatting.full_date, (started, starts[-1]))
        yield f"The form says that work started on {said}, but the case has {recorded}. {advice}"
    logged = [e for e in case.events if isinstance(e, ev.SelfInspection)]
    for _, row in _rows(answers, questions.LOG, questions.LOG_ROWS, "on"):
        same_time = (e for e in logged if e.when == ev.SelfInspection(**row).when)
        unlike = ([name for name in row if row[name] != getattr(e, name)] for e in same_time)
        if changed := min(unlike, key=len, default=None):
            which = formatting.listed(questions.LOG[name].label.lower() for name in changed)
            day = formatting.full_date(row["on"])
            yield f"The inspection of {day} is on record, but not with the same {which}. {advice}"


def findings(answers: Answers) -> tuple[list[ev.Finding], list[str]]:
    """A field sheet's findings, and a sentence on each line that is too incomplete to be one."""
    whole, notes = [], []
    for number, row in _rows(answers, questions.FINDING, questions.FINDING_ROWS):
        if "bmp" in row and "result" in row:
            whole.append(ev.Finding(row["bmp"], row["result"], row.get("note", "")))
        elif row.keys() - {"bmp"}:
            said = formatting.dotted(*(questions.FINDING[k].format(v) for k, v in row.items()))
            notes.append(f"Line {number + 1} of the findings lacks its BMP or its result: {said}.")
    return whole, notes


def visit(form: FilledForm) -> ev.VillageInspection:
    if missing := [
        questions.VISIT[x].label for x in ("on", "visit", "inspector") if x not in form.answers
    ]:
        raise Refused(
            f"{form.file_name} does not give the visit's {formatting.listed(missing).lower()}."
        )
    given = {name: form.answers[name] for name in questions.VISIT if name in form.answers}
    return ev.VillageInspection(**given, findings=tuple(findings(form.answers)[0]))


def _rows(
    answers: Answers, columns: Sequence[str] | Mapping[str, object], count: int, dated_by: str = ""
) -> Iterator[tuple[int, dict[str, Any]]]:
    for number in range(count):
        row = {
            name: value
            for name in columns
            if (value := answers.get(f"{name}_{number}")) not in (None, "")
        }
        if row and dated_by and dated_by not in row:
            what = formatting.dotted(*map(str, row.values()))
            raise Refused(Problem(f"The line “{what}” has no date.", f"{dated_by}_{number}"))
        if row:
            yield number, row
