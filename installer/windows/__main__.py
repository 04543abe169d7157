"""Builds the Windows setup program into dist/, on Linux: python3 -m installer.windows"""

from argparse import ArgumentParser
from pathlib import Path
from tempfile import TemporaryDirectory

from installer.windows import bundled_libraries, launchers, licenses, packing, runtime, tools
from installer.windows.project import SETUP

_TOOLS = ("micromamba", "makensis", "rsvg-convert", "icotool")


def build(scratch: Path, publisher: str) -> None:
    tree = scratch / "tree"
    python = f"python={runtime.PYTHON}"
    home = tree / "runtime"

    print("Fetching Python", flush=True)
    host = tools.conda_environment(scratch / "host", python, "uv")
    conda = tools.conda_environment(scratch / "conda", python, platform="win-64")
    runtime.copy_python(conda, home)

    print("Adding ErosionDesk and its locked dependencies", flush=True)
    runtime.add_packages(host, home, scratch)
    runtime.precompile(host, home)
    libraries = tools.conda_environment(
        scratch / "libraries", "--no-deps", *bundled_libraries.PACKAGES, platform="linux-64"
    )
    site = home / runtime.SITE_PACKAGES
    licenses.gather(conda, libraries, home, site, tree / "licenses", publisher)

    print("Packing, which takes a few minutes", flush=True)
    icon = launchers.make_icon(scratch)
    launchers.build(tree, icon, scratch)
    packing.pack(tree, icon, SETUP, scratch)


if __name__ == "__main__":
    parser = ArgumentParser(prog="python3 -m installer.windows", description=__doc__)
    parser.add_argument(
        "--publisher",
        default="whoever supplied you with this copy",
        help="the name and address that answer requests for Qt's source",
    )
    args = parser.parse_args()
    tools.require(*_TOOLS, tools.GCC, tools.WINDRES, tools.OBJDUMP)
    with TemporaryDirectory(prefix="erosiondesk-build-") as folder:
        build(Path(folder), args.publisher)
    print(f"Made {SETUP}, {SETUP.stat().st_size / 1e6:.1f} MB")
