"""The starter's requirements files match the lock file."""

import tomllib

from tests.paths import ROOT


def test_the_starter_installs_what_is_locked():
    packages = tomllib.loads((ROOT / "uv.lock").read_text())["package"]
    left_out = ("erosiondesk", "pillow-heif")  # The second is an optional extra.
    locked = {f"{p['name']}=={p['version']}" for p in packages if p["name"] not in left_out}
    files = (ROOT / "installer").glob("requirements*.txt")
    assert {line.split()[0] for file in files for line in file.read_text().splitlines()} == locked
