"""What the clerk has typed or chosen outlasts what a form fills in by itself."""

from decimal import Decimal as D

from msgspec.structs import replace

from erosiondesk.gui.recording.event_form import EventForm
from erosiondesk.gui.recording.record_event import record_event
from erosiondesk.gui.routes import ToReview
from erosiondesk.law import events as ev
from erosiondesk.office.cases import cases, reviews
from erosiondesk.office.core.records import Party
from erosiondesk.office.letters import sent
from tests.money import account, adopt, take
from tests.offices import apply, d, issue, record, unpermitted


def form_for(clerk, desk, case_id, kind):
    clerk.open_office(desk, case_id)
    record_event(desk, case_id, kind, clerk.window)
    clerk.wait()
    return clerk.front


def test_a_new_application_stays_new_when_its_date_changes(clerk, desk):
    case_id = apply(desk)
    record(desk, case_id, ev.Disapproved(on=d("5/12"), reasons="No silt fence"))
    form_for(clerk, desk, case_id, ev.ApplicationComplete)
    clerk.fill({"This case already has a decision. What is complete now?": "A new application"})
    clerk.submit({"Date the form, plan and fee were all received": "6/2"})
    assert cases.get(desk, case_id).entries[-1].event.is_new


def test_a_split_stays_when_the_amount_is_typed_after_it(clerk, desk):
    adopt(desk)
    first, second = take(desk), take(desk, "5/4")
    panel = form_for(clerk, desk, first, ev.FeePaid).panel
    names = [panel.parts.editor(name).accessibleName() for name in panel.split]
    clerk.fill({names[0]: "100", names[1]: "350"})
    clerk.submit({"Amount": "450"})
    assert [account(desk, each).owed for each in (first, second)] == [350, 100]


def test_a_surety_that_turns_out_to_be_cash_keeps_its_date_and_amount(clerk, grantsburg):
    case_id = apply(grantsburg)
    form_for(clerk, grantsburg, case_id, ev.SuretyPosted)
    clerk.fill({"Received on": "5/20", "Amount": "1234"})
    clerk.press("It is cash escrow…")
    clerk.submit()
    [entry] = cases.get(grantsburg, case_id).ledger
    assert (entry.kind, entry.on, entry.amount) == ("surety_posted", d("5/20"), 1234)


def test_a_late_change_to_the_site_starts_from_the_facts_of_its_day(clerk, desk):
    case_id = issue(desk)
    for on in ("6/5", "5/20"):
        form = form_for(clerk, desk, case_id, ev.SiteChanged)
        form.fields.fill({"on": d(on)})
        facts = form.fields.editor("facts").fields
        assert facts.value("disturbed_sq_ft") == 50_000
        facts.fill({"disturbed_sq_ft": D(90_000)})
        clerk.submit()
    assert cases.get(desk, case_id).site_on(d("5/20")).disturbed_sq_ft == 90_000


def test_a_phone_number_outlasts_a_name_that_passes_through_one_on_file(clerk, desk):
    apply(desk, parties={"applicant": Party("Ann Able", phone="555-0111")})
    clerk.open_office(desk)
    clerk.press("New application")
    clerk.fill({"Phone": "555-0122"})
    clerk.bot.keyClicks(clerk.field("Applicant"), "Ann Ableman")
    assert clerk.field("Phone").text() == "555-0122"


def test_a_buyer_does_not_get_the_sellers_address_from_the_parcel_list(clerk, desk, import_csv):
    import_csv(
        "parcels", "Parcel number,Site address,Owner,Mailing address\n1-2,9 Oak St,Sam,1 A Way\n"
    )
    clerk.open_office(desk)
    clerk.press("New application")
    clerk.fill({"Parcel numbers": "1-2"})
    clerk.submit({"Owner": "Betty Buyer", "Applicant": "Ann Able"})
    owner = cases.get(desk, 1).parties["owner"]
    assert (owner.name, owner.address) == ("Betty Buyer", "")


def test_a_finding_on_an_existing_case_fills_in_what_the_case_lacks(clerk, desk):
    case_id = issue(desk)
    clerk.open_office(desk)
    for typed in (
        {},
        {"Owner": "Olga", "Owner's mailing address": "5 Far Rd", "Parcel numbers": "7-1"},
    ):
        clerk.window.new_complaint.trigger()
        clerk.wait()
        clerk.submit(
            {"Site address": "1 Elm St", "Source": "Our own", "What was seen": "Mud"} | typed
        )
    case = cases.get(desk, case_id)
    assert [e.responsible for e in case.events if isinstance(e, ev.Violation)] == [
        "Ann Able",
        "Olga",
    ]
    assert (case.parties["owner"].address, case.details.parcels) == ("5 Far Rd", ("7-1",))


def test_a_comment_outlasts_a_colleagues_mark(clerk, desk):
    case_id = apply(desk, "6/9")
    clerk.open_office(desk)
    clerk.window.go(ToReview(case_id))
    clerk.wait()
    screen = clerk.window.current
    screen.fields.fill({"comment": "Show the scale."})
    [under_review] = reviews.rounds(desk, cases.get(desk, case_id))
    item = next(each for each in under_review.items if each.requirement.id == screen.items.value)
    reviews.mark(desk, case_id, under_review.key, item, replace(item.marking, mark="met"))
    clerk.wait()
    assert screen.fields.value("comment") == "Show the scale."


def test_a_notice_that_could_not_be_emailed_is_still_handed_over(clerk, desk, tmp_path):
    case_id = unpermitted(desk, "6/1")
    clerk.open_office(desk, case_id)
    clerk.press("Issue a notice of violation")
    clerk.submit({"Comply by": "6/17", "What must be done": "Fence it."})
    clerk.press("Notice of violation…")
    clerk.fill({"Delivery": "Hand delivered"})
    clerk.press("Email it")
    clerk.press("Print and send…")
    assert clerk.field("Delivery").currentText() == "Hand delivered"
    clerk.send_as_pdf(tmp_path / "notice.pdf")
    assert [each.served for each in sent.of_case(desk, case_id)] == ["handed"]


def test_the_form_that_follows_a_late_entry_has_its_date(clerk, desk):
    adopt(desk)
    case_id = take(desk, fee="cash")
    form = form_for(clerk, desk, case_id, ev.WorkStarted)
    form.fields.fill({"on": d("5/10")})
    clerk.submit({"If it really happened this way, say why": "They did"})
    clerk.press("Record a violation")
    assert clerk.front.fields.value("on") == d("5/10")
    clerk.front.discard()
    record(desk, case_id, ev.Approved(on=d("5/12")), ev.PermitIssued(on=d("5/14")))
    form_for(clerk, desk, case_id, ev.PermitExtended).fields.fill({"on": d("5/28"), "days": 30})
    clerk.press("Record, then take the payment…")
    assert clerk.front.panel.fields.value("on") == d("5/28")


def two_violators(desk):
    case_id = unpermitted(desk, "6/1")
    record(desk, case_id, ev.Violation(on=d("6/6"), provision="Tracking", responsible="Ed Earth"))
    return case_id


def test_correcting_a_violations_first_day_keeps_its_party(clerk, desk):
    clerk.open_office(desk, case_id := two_violators(desk))
    entry = next(e for e in cases.get(desk, case_id).entries if isinstance(e.event, ev.Violation))
    EventForm(clerk.window, desk, case_id, ev.Violation, entry).start()
    clerk.wait()
    clerk.fill({"First day": "6/7"})
    assert clerk.field("Responsible party").text() == "Olive Owner"


def test_a_typed_party_outlasts_a_date_on_which_it_would_have_been_suggested(clerk, desk):
    form_for(clerk, desk, two_violators(desk), ev.Violation)
    clerk.fill({"Responsible party": "Olive Owner", "First day": "6/3"})
    clerk.fill({"First day": "6/8"})
    assert clerk.field("Responsible party").text() == "Olive Owner"
