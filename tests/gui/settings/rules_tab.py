"""Steps in set-up, and on the Rules tab of Settings."""

from tests.offices import noon

WHEN = "It applies when"


def open_rules(clerk, desk):
    clerk.open_office(desk)
    show_rules(clerk)


def show_rules(clerk):
    clerk.press("Settings")
    clerk.tab("Rules")


def build(clerk, field, *tests, join=None):
    """Fill in a condition. Each test is a fact and its comparison, with a value if it takes one."""
    for number, test in enumerate(tests, 1):
        if not clerk.find_field(f"{field}, fact {number}"):
            clerk.press(f"{field}, add a test")
        parts = zip(("fact", "test", "value"), test, strict=False)
        clerk.fill({f"{field}, {part} {number}": text for part, text in parts})
    if join:
        clerk.fill({f"{field}, join": join})


def fill_rule(clerk, values, when=(), requires=(), join=None):
    clerk.fill(values)
    build(clerk, WHEN, *when, join=join)
    build(clerk, "It requires that", *requires)


def add_rule(clerk, what, values, **conditions):
    clerk.press("Add", what)
    fill_rule(clerk, values, **conditions)
    clerk.submit()


def add_fact(clerk, name, kind="A number", **more):
    add_rule(
        clerk,
        "A fact about a site or an event",
        {"Name": name, "It is": kind} | more.get("also", {}),
    )


def add_step(clerk, name, more=None):
    add_rule(clerk, "A step of our own", {"Name": name} | (more or {}))


def amend_rule(clerk, search, values, since="", **conditions):
    clerk.fill({"Find a rule": search})
    clerk.press("Amend…")
    fill_rule(clerk, values, **conditions)
    clerk.submit({"Takes effect on": since})


def add_exception(clerk, search, values, when):
    clerk.fill({"Find a rule": search})
    clerk.press("More", "Add an exception to this rule…")
    fill_rule(clerk, values, when)
    clerk.submit()


def add_fees(clerk, *lines):
    """Adopt a schedule. Each line is its fields, and then any tests of its condition."""
    clerk.press("Fees and ledger")
    clerk.press("New…")
    for values, *tests in lines:
        clerk.press("Add a line…")
        clerk.fill(values)
        build(clerk, "Only when", *tests)
        clerk.submit()
    clerk.submit({"In force from": "1/1/27", "Board resolution": "Resolution 1"})


def set_up(clerk, folder, place, answers, cite):
    """Set up an office from the general pack, and return its desk.

    `answers` has the fields of each question, by how the question starts. Any other is answered no.
    """
    clerk.session.start()
    clerk.press("Set up a new office")
    clerk.fill({"Ordinance": "Another ordinance"} | place)
    clerk.fill({"Where the records are kept": str(folder / "ours.erosiondesk")})
    for _ in range(3):
        clerk.press("Next")
    while "Figures that you set" not in clerk.text():
        for question in (line for line in clerk.text().splitlines() if "?" in line):
            given = next((v for start, v in answers.items() if question.startswith(start)), None)
            if given is None:
                clerk.fill({question: "No"})
            else:
                clerk.fill({f"{question} {name}".strip(): text for name, text in given.items()})
        page = clerk.front.heading.text()
        clerk.press("Next")
        assert clerk.front.heading.text() != page, clerk.text()
    clerk.fill(answers.get("figures", {}))
    clerk.press("Next")
    clerk.fill({"With this": cite})
    clerk.press("Replace")
    clerk.press("Open the office")
    desk = clerk.window.desk
    desk.clock = noon("12/15")
    show_rules(clerk)
    return desk
