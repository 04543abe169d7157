"""The commands that need Qt, which is imported only once it is known to load."""

import sys
from argparse import Namespace
from contextlib import ExitStack, closing

from erosiondesk import collector
from erosiondesk.gui.shell.display import require_qt
from erosiondesk.office_location import parse_location
from erosiondesk.problems import Refused


def open_window(args: Namespace) -> int:
    return _run(args)


def demo(args: Namespace) -> int:
    return _run(args, demo=True)


def _run(args: Namespace, *, demo: bool = False) -> int:
    with ExitStack() as until_closed, ExitStack() as until_shown:
        until_shown.enter_context(collector.paused())
        require_qt(needs_screen=True)
        from erosiondesk.gui.shell.application import application, once_started, run
        from erosiondesk.gui.shell.one_window import OneWindow
        from erosiondesk.gui.shell.session import Session
        from erosiondesk.office.opening import DEMO_ORDINANCE

        location = parse_location(args.db) if not demo and args.db else None
        app = application()
        session = until_closed.enter_context(closing(Session(backs_up=True)))
        # It is given up first, so that a start during the closing backup gets a window.
        one_window = until_closed.enter_context(OneWindow())
        if not (demo or one_window.claim(location)):
            return 0
        if demo:
            session.welcome()
            session.open_demo(args.ordinance or DEMO_ORDINANCE)
        else:
            session.start(location)
            once_started(lambda: one_window.listen(session.raise_window))
        once_started(until_shown.close)
        return run(app)


def self_test(args: Namespace) -> int:
    if args.letters and not args.db:
        raise Refused("--letters needs --db, the office whose letters to write.")
    if args.screenshots and args.db:
        raise Refused("--screenshots shows the demo, so it cannot be used with --db.")
    require_qt(needs_screen=False)
    from erosiondesk.gui.shell.application import application

    for folder in filter(None, (args.screenshots, args.letters)):
        try:
            folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise Refused(f"{folder} cannot be made: {error.strerror}.") from error
    if args.db:
        from erosiondesk.cli import prompts
        from erosiondesk.gui.self_test.office_check import check_office
        from erosiondesk.office.opening import temporary_copy

        with ExitStack() as until_checked:
            desk = prompts.with_location(
                args.db, lambda at: until_checked.enter_context(temporary_copy(at))
            )
            errors = list(check_office(application(), desk, args.letters))
        for each in errors:
            print(each, file=sys.stderr)
        if errors:
            return 1
    else:
        from erosiondesk.gui.self_test.tour import self_test

        self_test(application(), args.screenshots, lambda name: print(f"ok  {name}"))
    print("The self-test passed.")
    return 0
