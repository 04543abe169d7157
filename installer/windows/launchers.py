"""The two programs that start ErosionDesk, and their icon."""

from pathlib import Path
from string import Template

from installer.windows import runtime, tools
from installer.windows.project import HERE, ROOT, VERSION, four_numbers

_ICON_SIZES = (16, 20, 24, 32, 40, 48, 64)
_LARGE_ICON = 256
_STACK_BYTES = 4_000_000  # Python recurses on the C stack.


def make_icon(scratch: Path) -> Path:
    def picture(size: int) -> Path:
        svg, png = ROOT / "resources/icons/erosiondesk.svg", scratch / f"icon-{size}.png"
        tools.run("rsvg-convert", f"--width={size}", f"--height={size}", f"--output={png}", svg)
        return png

    icon, large = scratch / "erosiondesk.ico", f"--raw={picture(_LARGE_ICON)}"
    tools.run("icotool", "--create", f"--output={icon}", *map(picture, _ICON_SIZES), large)
    return icon


def build(tree: Path, icon: Path, scratch: Path) -> None:
    """Windows ignores case in names, so the command has a folder of its own, for the PATH."""
    resources = _resources(icon, scratch)
    _compile(tree / "ErosionDesk.exe", "runtime", "-mwindows", resources)
    _compile(tree / "bin/erosiondesk.exe", r"..\\runtime", "-DCONSOLE", resources)


def _resources(icon: Path, scratch: Path) -> Path:
    script, compiled = scratch / "launcher.rc", scratch / "launcher.o"
    script.write_text(
        Template((HERE / "launcher.rc").read_text()).substitute(
            icon=icon,
            manifest=HERE / "launcher.manifest",
            version=VERSION,
            numbers=",".join(four_numbers(VERSION)),
        )
    )
    tools.run(tools.WINDRES, script, compiled)
    return compiled


def _compile(program: Path, way_to_runtime: str, kind: str, resources: Path) -> None:
    program.parent.mkdir(exist_ok=True)
    options = ["-municode", "-Os", "-s", "-Wall", "-Wextra", f"-Wl,--stack,{_STACK_BYTES}", kind]
    dll = rf'-DPYTHON_DLL=L"{way_to_runtime}\\{runtime.DLL}"'
    tools.run(tools.GCC, *options, dll, "-o", program, HERE / "launcher.c", resources, "-lpathcch")
