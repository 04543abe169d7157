"""The starter's requirements files match the lock file."""

import tomllib

from tests.paths import ROOT


def test_the_starter_installs_what_is_locked():
    packages = tomllib.loads((ROOT / "uv.lock").read_text())["package"]
    locked = {f"{p['name']}=={p['version']}" for p in packages if p["name"] != "erosiondesk"}
    files = (ROOT / "installer").glob("requirements*.txt")
    assert {line.split()[0] for file in files for line in file.read_text().splitlines()} == locked
