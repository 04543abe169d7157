"""A PostgreSQL server of the tests' own, on loopback, that asks every login for its password."""

import os
import shutil
import socket
import subprocess
import tempfile
from contextlib import contextmanager
from itertools import count
from pathlib import Path

import psycopg
import pytest

from erosiondesk.office_location import Server

PASSWORD = "the owner's secret"


def needs(what, found):
    """Where everything was installed for the tests, a missing program is a failure."""
    if not found:
        (pytest.fail if os.environ.get("EROSIONDESK_TEST_ALL") else pytest.skip)(
            f"{what} is not installed"
        )
    return found


class Cluster:
    def __init__(self, programs, folder):
        self.programs, self.folder, self._numbers = programs, folder, count()
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        self.account = "postgres" if os.geteuid() == 0 else None  # It refuses to run as root.
        (folder / "password").write_text(PASSWORD)
        if self.account:
            shutil.chown(folder, self.account)
        self._run(
            "initdb",
            "-N",
            "-Uadmin",
            "-Ascram-sha-256",
            "--pwfile=password",
            "-EUTF8",
            "--locale=C",
        )
        self.start()
        self.sql("CREATE ROLE pat LOGIN CREATEROLE PASSWORD 'the owner''s secret'")

    def start(self):
        options = f"-h 127.0.0.1 -p {self.port} -k '' -F -c log_statement=ddl"
        self._run("pg_ctl", "start", "-w", "-l", "log", "-o", options)

    def stop(self):
        self._run("pg_ctl", "stop", "-m", "fast")

    def sql(self, statement):
        details = {"host": "127.0.0.1", "port": self.port, "user": "admin", "password": PASSWORD}
        with psycopg.connect(dbname="postgres", autocommit=True, **details) as db:
            db.execute(statement)

    def database(self, like="template1"):
        name = f"office{next(self._numbers)}"
        self.sql(f"CREATE DATABASE {name} OWNER pat TEMPLATE {like}")
        return Server("127.0.0.1", name, "pat", self.port, password=PASSWORD)

    def _run(self, program, *args):
        command = [self.programs / program, "-D", "data", *args]
        subprocess.run(
            command, cwd=self.folder, user=self.account, check=True, stdout=subprocess.DEVNULL
        )


@contextmanager
def running():
    found = [*sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb")), shutil.which("initdb")]
    initdb = needs("PostgreSQL", os.name == "posix" and next(filter(None, found), None))
    with tempfile.TemporaryDirectory() as folder:
        cluster = Cluster(Path(initdb).resolve().parent, Path(folder))
        try:
            yield cluster
        finally:
            cluster.stop()
