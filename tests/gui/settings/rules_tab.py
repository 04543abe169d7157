"""Steps on the Rules tab of Settings."""


def amend_rule(clerk, search, values, since=""):
    clerk.fill({"Find a rule": search})
    clerk.press("Amend…")
    clerk.submit(values | {"Takes effect on": since})


def open_rules(clerk, desk):
    clerk.open_office(desk)
    clerk.press("Settings")
    clerk.tab("Rules")
