"""A private PostgreSQL server for the tests, on loopback, with password authentication."""

import os
import shutil
import socket
import subprocess
import tempfile
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

import psutil
import psycopg

from erosiondesk.office_location import Server
from tests.programs import require

PASSWORD = "the owner's secret"


class Cluster:
    """A running server, in which the login `pat` owns every database."""

    def __init__(self, programs, folder):
        self.programs = programs
        self.folder = folder
        self._numbers = count()
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        self.account = "postgres" if os.geteuid() == 0 else None  # PostgreSQL refuses root.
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

    def stop(self, mode="fast"):
        self._run("pg_ctl", "stop", "-m", mode)

    @contextmanager
    def paused(self):
        """Freeze the server's processes, as if its PC had hung."""
        pid = int((self.folder / "data" / "postmaster.pid").read_text().split()[0])
        processes = [psutil.Process(pid), *psutil.Process(pid).children()]
        try:
            for process in processes:
                with suppress(psutil.NoSuchProcess):
                    process.suspend()
            yield
        finally:
            for process in processes:
                with suppress(psutil.NoSuchProcess):
                    process.resume()

    def sql(self, statement):
        details = {"host": "127.0.0.1", "port": self.port, "user": "admin", "password": PASSWORD}
        with psycopg.connect(dbname="postgres", autocommit=True, **details) as db:
            db.execute(statement)

    def database(self, template="template1"):
        """Create a database, and return its location."""
        name = f"office{next(self._numbers)}"
        self.sql(f"CREATE DATABASE {name} OWNER pat TEMPLATE {template}")
        return Server("127.0.0.1", name, "pat", self.port, password=PASSWORD)

    def _run(self, program, *args):
        command = [self.programs / program, "-D", "data", *args]
        subprocess.run(
            command, cwd=self.folder, user=self.account, check=True, stdout=subprocess.DEVNULL
        )


@contextmanager
def running():
    """Run a cluster in a temporary folder, or skip the test if PostgreSQL is not installed."""
    found = [*sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb")), shutil.which("initdb")]
    initdb = require("PostgreSQL", os.name == "posix" and next(filter(None, found), None))
    with tempfile.TemporaryDirectory() as folder:
        cluster = Cluster(Path(initdb).resolve().parent, Path(folder))
        try:
            yield cluster
        finally:
            cluster.stop("immediate")
