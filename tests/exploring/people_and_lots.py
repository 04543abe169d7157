"""The exploring test's actions on parties and on lots."""

from msgspec.structs import replace

from erosiondesk.law import events as ev
from erosiondesk.office.cases import cases, completing, related, search
from erosiondesk.office.core import parties
from erosiondesk.office.core.records import Party
from erosiondesk.office.lots import lots, new_lots
from erosiondesk.office.money import sureties
from erosiondesk.office.people import editing, merging, overview
from tests.exploring.actions import action, pick
from tests.exploring.random_events import PARTIES, random_amount, random_day


def _a_party(desk, random):
    party_id, _ = pick(random, overview.people(desk).rows())
    with desk.read() as db:
        return parties.get(db, party_id)


def _some_lots(desk, case, random):
    every = lots.of_development(desk, lots.developer_of(case).id)
    return random.sample(every, pick(random, range(len(every))) + 1)


@action(1)
def rename_a_party(desk, case, random):
    party = _a_party(desk, random)
    editing.edit(desk, party, replace(party, name=f"{party.name} Jr."))


@action(0.2)
def add_a_namesake(desk, case, random):
    namesake = editing.add(desk, Party(random.choice(PARTIES), phone="555-0199"), confirmed=True)
    people = case.details.parties | {"contractor": namesake}
    cases.edit(desk, case, replace(case.details, site=case.site, parties=people))


@action(2)
def merge_or_undo(desk, case, random):
    kept = _a_party(desk, random)
    if merged := merging.merged_into(desk, kept):
        merging.undo(desk, random.choice(merged), kept)
    else:
        duplicate = _a_party(desk, random)
        merging.preview(desk, duplicate, kept)
        merging.merge(desk, duplicate, kept)


@action(1)
def take_a_call(desk, case, random):
    party = _a_party(desk, random)
    assert party.id in [each.party_id for each in search.find(desk, party.name, most=None).best]
    editing.add_note(desk, party, "Asked about the fence")
    editing.save_contact(desk, party, None, editing.Contact("Fran", phone="555-0123"))


@action(0.5)
def remove_a_party(desk, case, random):
    editing.remove(desk, _a_party(desk, random))


@action(1)
def add_lots(desk, case, random):
    shared = new_lots.Shared(on=random_day(random), permit=random.choice([*new_lots.PERMITS]))
    new_lots.add(desk, case, [new_lots.NewLot(f"Lot {random.randrange(5)}")], shared)


@action(1)
def make_it_a_lot(desk, case, random):
    developer = cases.get(desk, random.choice([*cases.all_numbers(desk)]))
    lots.attach(desk, case, developer, str(random.randrange(5)))


@action(2)
def record_on_lots(desk, case, random):
    kind = random.choice((ev.PutUnderDevelopersPermit, ev.WorkStarted))
    lots.record_on_each(desk, _some_lots(desk, case, random), kind(on=random_day(random)))


@action(0.5)
def take_lots_out(desk, case, random):
    lots.take_out(desk, _some_lots(desk, case, random))


@action(1)
def take_a_share(desk, case, random):
    held = pick(random, related.sureties_to_share(desk, case))
    amount = min(random_amount(random), held.share.held)
    sureties.share(desk, held.case, held.surety.id, case, on=desk.today, amount=amount)


@action(0.5)
def complete_from_the_parcel_list(desk, case, random):
    completing.save(desk, [pick(random, completing.of_office(desk))])
