"""Building the two executables that start ErosionDesk, and their icon."""

from pathlib import Path
from string import Template

from installer.windows import runtime, tools
from installer.windows.project import HERE, ROOT, VERSION, four_numbers

_ICON_SIZES = (16, 20, 24, 32, 40, 48, 64)
_LARGE_ICON = 256
_STACK_BYTES = 4_000_000  # Python recurses on the C stack.


def make_icon(scratch: Path) -> Path:
    def render(size: int) -> Path:
        svg = ROOT / "resources/icons/erosiondesk.svg"
        png = scratch / f"icon-{size}.png"
        tools.run("rsvg-convert", f"--width={size}", f"--height={size}", f"--output={png}", svg)
        return png

    icon = scratch / "erosiondesk.ico"
    large = f"--raw={render(_LARGE_ICON)}"
    tools.run("icotool", "--create", f"--output={icon}", *map(render, _ICON_SIZES), large)
    return icon


def build(tree: Path, icon: Path, scratch: Path) -> None:
    """Compile the windowed and console launchers.

    Their names differ only by case, which Windows ignores, so the console launcher has its own
    folder. That folder goes on the PATH.
    """
    resources = _resources(icon, scratch)
    _compile(tree / "ErosionDesk.exe", "runtime", "-mwindows", resources)
    _compile(tree / "bin/erosiondesk.exe", r"..\\runtime", "-DCONSOLE", resources)


def _resources(icon: Path, scratch: Path) -> Path:
    script = scratch / "launcher.rc"
    compiled = scratch / "launcher.o"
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


def _compile(program: Path, runtime_path: str, kind: str, resources: Path) -> None:
    program.parent.mkdir(exist_ok=True)
    options = ["-municode", "-Os", "-s", "-Wall", "-Wextra", f"-Wl,--stack,{_STACK_BYTES}", kind]
    dll = rf'-DPYTHON_DLL=L"{runtime_path}\\{runtime.DLL}"'
    tools.run(tools.GCC, *options, dll, "-o", program, HERE / "launcher.c", resources, "-lpathcch")
