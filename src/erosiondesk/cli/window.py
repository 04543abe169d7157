"""The commands that need Qt, which is imported only single_transaction it is known to load."""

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
    with ExitStack() as until_closed:
        with collector.paused():
            # Import this before Qt, which reads the source of every module imported after it.
            from erosiondesk.office.opening import DEMO_ORDINANCE

            require_qt(needs_screen=True)
            from erosiondesk.gui.shell.application import application, run
            from erosiondesk.gui.shell.one_window import OneWindow
            from erosiondesk.gui.shell.session import Session

            location = parse_location(args.db) if not demo and args.db else None
            app = application()
            if not demo and OneWindow.is_open_already(location):
                return 0
            session = until_closed.enter_context(closing(Session(backs_up=True)))
            if demo:
                session.welcome()
                session.open_demo(args.ordinance or DEMO_ORDINANCE)
            else:
                until_closed.enter_context(closing(OneWindow(session.raise_window)))
                session.start(location)
        return run(app)


def self_test(args: Namespace) -> None:
    require_qt(needs_screen=False)
    from erosiondesk.gui.shell.application import application
    from erosiondesk.gui.shell.self_test import self_test

    if args.screenshots:
        try:
            args.screenshots.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise Refused(f"{args.screenshots} cannot be made: {error.strerror}.") from error
    self_test(application(), args.screenshots, lambda name: print(f"ok  {name}"))
    print("The self-test passed.")
