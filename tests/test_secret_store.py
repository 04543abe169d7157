"""Keeping secrets in a real keyring."""

import os
import shutil
import subprocess
import sys

from tests.programs import require


def test_a_real_keyring_keeps_a_secret_between_runs(tmp_path):
    for program in ("dbus-run-session", "gnome-keyring-daemon"):
        require(program, shutil.which(program))
    python = f"'{sys.executable}' -c 'from erosiondesk.secret_store import *; print(%s)'"
    steps = [
        "printf unlock | gnome-keyring-daemon --unlock --components=secrets >/dev/null",
        python % 'keep("office", "hush-hush")',
        python % 'load("office")',
    ]
    environment = {
        "PATH": os.environ["PATH"],
        "HOME": str(tmp_path),
        "XDG_RUNTIME_DIR": str(tmp_path),
    }
    run = subprocess.run(
        ["dbus-run-session", "sh", "-c", "; ".join(steps)],
        env=environment,
        stdout=subprocess.PIPE,
        text=True,
        timeout=60,
        check=True,
    )
    assert run.stdout.split() == ["True", "hush-hush"]
    assert not any(b"hush-hush" in f.read_bytes() for f in tmp_path.rglob("*") if f.is_file())
