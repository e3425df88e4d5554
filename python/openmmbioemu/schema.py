"""Reading YAML into dataclasses, so that each mistake is named with its line."""

import dataclasses
import difflib
import math
import os
import re
import types
import typing
from pathlib import Path
from typing import Any, Literal

import yaml
from openmm import OpenMMException

LARGEST_FILE, DEEPEST_MERGE = 20_000_000, 5
BOOLEANS = {"true": True, "yes": True, "false": False, "no": False}
KINDS: dict[Any, str] = {int: "a whole number", float: "a number", bool: "true or false", str: "text", Path: "a path"}


def compose(text: bytes | str, source: str) -> yaml.Node:
    if len(text) > LARGEST_FILE:
        raise OpenMMException(f"{source} is past the limit of {LARGEST_FILE // 10**6} MB for a YAML file.")
    try:
        root = yaml.compose(text, yaml.SafeLoader)
    except yaml.reader.ReaderError as error:
        raise OpenMMException(f"{source} is not UTF-8 text at position {error.position}, so save it as that.") from None
    except yaml.YAMLError as error:
        raise OpenMMException(f"{source} is not YAML: {' '.join(str(error).split())}.") from None
    if root is None:
        raise OpenMMException(f"{source} is empty.")
    return root


def composeFile(path: Path) -> yaml.Node:
    with path.open("rb") as file:
        return compose(file.read(LARGEST_FILE + 1), str(path))


def parseNumber(text: str, kind: type) -> Any:
    """YAML 1.1 would take 1e-4 for text."""
    if kind is int and text.replace("_", "").isdecimal():
        return int(text)
    number = float(text)
    if not math.isfinite(number) or (kind is int and not number.is_integer()):
        raise ValueError(text)
    return kind(number)


def expand(path: str) -> str:
    """Put in the home folder and the environment's variables, as a shell would."""
    expanded = os.path.expanduser(os.path.expandvars(path))  # noqa: PTH111
    if unknown := re.search(r"\$\{?[A-Za-z_]\w*\}?|^~\w+", expanded):
        raise OpenMMException(f"The path {path} has {unknown[0]}, which is not defined.")
    return expanded


def listEntries(node: yaml.MappingNode, depth: int = 0) -> list[tuple[yaml.Node, yaml.Node]]:
    """A mapping's own entries, and those others that "<<" brings in."""
    entries = [entry for entry in node.value if entry[0].value != "<<"]
    for key, value in node.value if depth < DEEPEST_MERGE else ():
        for source in (value.value if isinstance(value, yaml.SequenceNode) else [value]) if key.value == "<<" else ():
            if not isinstance(source, yaml.MappingNode):
                return [*entries, (key, value)]
            taken = {str(name.value).replace("-", "_") for name, _ in entries}
            entries += [
                one for one in listEntries(source, depth + 1) if str(one[0].value).replace("-", "_") not in taken
            ]
    return entries


class Reader:
    """A key may have "-" for "_". A list of one needs no brackets. Paths start from `folder`."""

    def __init__(self, source: str, folder: Path) -> None:
        self.source, self.folder = source, folder

    def fail(self, node: yaml.Node, problem: str) -> typing.NoReturn:
        raise OpenMMException(f"Line {node.start_mark.line + 1} of {self.source}: {problem}.")

    def read(self, node: yaml.Node, kind: Any, name: str) -> Any:
        origin, arguments = typing.get_origin(kind), typing.get_args(kind)
        if origin in (types.UnionType, typing.Union):
            return None if node.tag.endswith(":null") else self.read(node, arguments[0], name)
        if origin is list:
            items = node.value if isinstance(node, yaml.SequenceNode) else [node]
            return [self.read(item, arguments[0], name) for item in items]
        if dataclasses.is_dataclass(kind):
            return self.readSection(node, kind, name)
        if not isinstance(node, yaml.ScalarNode) or not node.value.strip():
            self.fail(node, f"{name} must have one value")
        text = node.value.strip()
        if origin is Literal:
            if text.lower() not in arguments:
                self.fail(node, f'{name} must be {" or ".join(arguments)}, not "{text}"')
            return text.lower()
        try:
            if kind is Path:
                return self.folder / expand(text)
            return text if kind is str else BOOLEANS[text.lower()] if kind is bool else parseNumber(text, kind)
        except (KeyError, ValueError):
            self.fail(node, f'{name} must be {KINDS[kind]}, not "{text}"')

    def readSection(self, node: yaml.Node, kind: Any, name: str) -> Any:
        if not isinstance(node, yaml.MappingNode):
            self.fail(node, f'{name} must be made of lines such as "key: value"')
        fields, values = {field.name: field for field in dataclasses.fields(kind)}, {}
        for key, value in listEntries(node):
            word = str(key.value).replace("-", "_")
            if word in values:
                self.fail(key, f"{word} is repeated")
            if word not in fields:
                close = difflib.get_close_matches(word.lower(), fields, 1)
                hint = f"did you mean {close[0]}?" if close else f"its keys are {', '.join(fields)}"
                self.fail(key, f'{name} has no key "{key.value}" ({hint})')
            values[word] = self.read(value, fields[word].type, word)
            least, most = fields[word].metadata.get("range", (None, None))
            if least is not None and values[word] is not None and not least <= values[word] <= most:
                self.fail(value, f"{word} must be from {least} to {most}, not {values[word]}")
        try:
            return kind(**values)
        except ValueError as error:
            self.fail(node, str(error))


def bounded(default: Any, least: float, most: float) -> Any:
    return dataclasses.field(default=default, metadata={"range": (least, most)})
