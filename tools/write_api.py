"""Write docs/api.md from the installed package's signatures and docstrings. A test checks that it is current."""

import inspect
from pathlib import Path
from typing import Any

import openmmbioemu
from openmmbioemu.commands import COMMANDS

ROOT = Path(__file__).resolve().parents[1]
INTRODUCTION = """# API reference

A bare number is in nm, ps, K or kJ/mol, and results with a dimension are `Quantity`s. Errors are
`openmm.OpenMMException` or the fitting built-in. `help()` has each parameter, and `--help` each flag.
`tools/write_api.py` writes this page.
"""
HEADERS = """## C++

`#include "OpenMMBioEmu.h"` gives the same classes in the namespace `BioEmuPlugin`. They throw
`OpenMM::OpenMMException`, download nothing, and read no trajectory files: implement `FrameSource` for those. Each
header documents its calls.
"""


def summarize(item: Any) -> str:
    return " ".join((inspect.getdoc(item) or "").partition("\n\n")[0].split()).replace("|", "\\|")


def formatCall(name: str, function: Any) -> str:
    signature = inspect.signature(function)
    bare = [one.replace(annotation=one.empty) for one in signature.parameters.values() if one.name != "self"]
    return f"`{name}{signature.replace(parameters=bare, return_annotation=signature.empty)}`"


def describeClass(name: str, kind: type) -> list[str]:
    rows = []
    for member, value in vars(kind).items():
        if member == "__init__":
            rows.append(f"| {formatCall(name, value)} | |")
        elif isinstance(value, property) and not member.startswith("_"):
            rows.append(f"| `{member}` | {summarize(value)} |")
        elif callable(bound := getattr(kind, member)) and not member.startswith("_"):
            rows.append(f"| {formatCall(member, bound)} | {summarize(bound)} |")
    return [f"## {name}", "", summarize(kind), "", *(["| Member | |", "|---|---|", *rows, ""] if rows else [])]


def describe() -> str:
    public = {name: getattr(openmmbioemu, name) for name in openmmbioemu.__all__}
    lines = [INTRODUCTION, "## Commands", "", "| `openmm-bioemu` | |", "|---|---|"]
    lines += [*(f"| `{name}` | {summarize(module)} |" for name, module in COMMANDS.items()), ""]
    for name, item in public.items():
        lines += describeClass(name, item) if inspect.isclass(item) else []
    lines += ["## Functions", "", "| Function | |", "|---|---|"]
    lines += [
        f"| {formatCall(name, item)} | {summarize(item)} |" for name, item in public.items() if inspect.isfunction(item)
    ]
    headers = sorted(path.name for path in ROOT.glob("openmmapi/include/bioemu/*.h"))
    links = ", ".join(f"[{name}](../openmmapi/include/bioemu/{name})" for name in headers)
    return "\n".join([*lines, "", HEADERS, links, ""])


if __name__ == "__main__":
    (ROOT / "docs/api.md").write_text(describe())
