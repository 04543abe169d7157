"""Collecting the licenses of everything that the setup program installs."""

import json
import re
import shutil
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from importlib import metadata
from pathlib import Path

from installer.windows import bundled_libraries

_NOTICE = re.compile(r"licen[cs]e|copying|notice|authors|sboms", re.IGNORECASE)
_DEBIAN_TEXTS = Path("/usr/share/common-licenses")
_PREFACE = """\
ErosionDesk includes the software below. Each one's license is in its folder.

Qt, PySide6, Shiboken, Psycopg, libvips, GEOS and the others that are marked LGPL are used under the
GNU Lesser General Public License. They are unmodified, and are separate files in
runtime\\Lib\\site-packages, which you may replace. After replacing a .py file, delete the
__pycache__ folder beside it. "Source code.txt" says how to get their source.
"""
_OFFER = """\
Written offer of source code

This copy of ErosionDesk includes Qt, PySide6 and Shiboken {qt}, and other libraries that are under
a GNU license. README.txt lists them.

For three years from the day that you received it, anyone who has this copy may ask for the complete
corresponding source code of those libraries. It will be sent by download or on a disk, for no more
than the cost of doing so. Write to:

    {publisher}

Qt's source is also published by the Qt Project, at download.qt.io.
"""


@dataclass(frozen=True)
class Component:
    """A piece of third-party software that is shipped, with its license."""

    name: str
    version: str
    terms: str
    #: The source file of each license text, by its path within the component's folder.
    texts: dict[Path, Path]


def gather(
    conda: Path, libraries: Path, runtime: Path, site: Path, into: Path, publisher: str
) -> None:
    """`libraries` is a conda environment of `bundled_libraries.PACKAGES`."""
    qt, font = _qt_and_font(site)
    write([*of_conda(conda, runtime), *of_wheels(site), *of_bundled(libraries), qt, font], into)
    offer = _OFFER.format(qt=qt.version, publisher=publisher)
    (into / "Source code.txt").write_text(offer, "utf-8", newline="\r\n")


def write(components: Iterable[Component], into: Path) -> None:
    lines = [_PREFACE]
    for each in sorted(components, key=lambda each: each.name.lower()):
        lines.append(f"{each.name:28}{each.version:14}{each.terms}")
        for name, text in each.texts.items():
            copy = into / each.name / name
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(text, copy)
    (into / "README.txt").write_text("\n".join([*lines, ""]), "utf-8", newline="\r\n")


def of_conda(conda: Path, runtime: Path) -> Iterator[Component]:
    """The conda packages that supplied a DLL to the runtime."""
    shipped = {dll.name for dll in runtime.glob("*.dll")}
    for record in conda.glob("conda-meta/*.json"):
        package = json.loads(record.read_bytes())
        if shipped & {Path(file).name for file in package["files"]}:
            texts = _files_in(Path(package["extracted_package_dir"], "info", "licenses"))
            yield Component(package["name"], package["version"], package["license"], texts)


def of_bundled(libraries: Path) -> Iterator[Component]:
    """The libraries inside wheels. The build stops if one comes with no license text."""
    for record in libraries.glob("conda-meta/*.json"):
        package = json.loads(record.read_bytes())
        name = package["name"]
        terms = bundled_libraries.TERMS.get(name, package["license"])
        texts = _files_in(Path(package["extracted_package_dir"], "info", "licenses"))
        if not texts and terms != "blessing":  # That is SQLite, which is in the public domain.
            raise SystemExit(f"conda-forge's {name} has no license text.")
        inside = ", ".join(bundled_libraries.hosts_of(name))
        yield Component(f"bundled/{name}", "", f"{terms} (inside {inside})", texts)
    for name, host in bundled_libraries.FROM_DEBIAN.items():
        text = Path("/usr/share/doc", name, "copyright")
        yield Component(
            f"bundled/{name}", "", f"See its folder (inside {host})", {Path(text.name): text}
        )


def of_wheels(site: Path) -> Iterator[Component]:
    for folder in site.glob("*.dist-info"):
        about = metadata.PathDistribution(folder).metadata
        if about["Name"] == "erosiondesk":
            continue
        # The old License field may hold a name, or the whole text.
        declared = about.get_all("License-Expression") or about.get_all("License") or []
        terms = next((each for each in declared if "\n" not in each), "See its folder")
        texts = {
            name: path for name, path in _files_in(folder).items() if _NOTICE.search(str(name))
        }
        yield Component(about["Name"], about["Version"], terms, texts)


def _qt_and_font(site: Path) -> Iterator[Component]:
    """Qt and the Inter font.

    Qt's wheels include only its commercial terms. The LGPL is written as an addition to the GPL, so
    both texts are needed.
    """
    gnu = {Path(f"{name}.txt"): _DEBIAN_TEXTS / name for name in ("LGPL-3", "GPL-3")}
    qt = next(iter(metadata.distributions(name="PySide6_Essentials", path=[str(site)])))
    yield Component("Qt", qt.version, "LGPL-3.0-only", gnu)
    inter = site / "erosiondesk/resources/fonts/LICENSE.txt"
    yield Component("Inter", "", "OFL-1.1", {Path(inter.name): inter})


def _files_in(folder: Path) -> dict[Path, Path]:
    return {file.relative_to(folder): file for file in folder.rglob("*") if file.is_file()}
