"""Reading Forces and other OpenMM objects from XML that a user may have edited, or received from someone else."""

import re
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from openmm import Force, OpenMMException, XmlSerializer

LARGEST_FILE = 100_000_000
NON_FORCE_TYPE = re.compile(r"System|State|BioEmuGenerator|\w*Integrator|\w*Function")
NUMBER = re.compile(r" *[-+]?((\d+\.?\d*|\.\d+)(e[-+]?\d+)?|inf|infinity|nan) *", re.ASCII | re.IGNORECASE)


def checkCodeIsTrusted(source: object, codeDescription: str, trustCode: bool) -> None:
    if not trustCode:
        raise OpenMMException(
            f"Reading {source} would run its code ({codeDescription}). If you trust its author, set trustCode=True, "
            "or pass --trust-code to the command."
        )


def parseXml(xml: str | bytes, source: object, trustCode: bool = False) -> ElementTree.Element:
    """Parse serialized OpenMM objects, and refuse a PythonForce at any depth unless `trustCode` is set.

    OpenMM's parser reads some text differently, so it must get only this result, through formatXml(), and never `xml`.
    """
    try:
        root = ElementTree.fromstring(xml.lstrip("\ufeff \t\r\n") if isinstance(xml, str) else xml.lstrip())
    except (ElementTree.ParseError, ValueError, LookupError) as error:
        raise OpenMMException(f"Cannot read {source}, which is not XML or is truncated: {error}.") from None
    if any("PythonForce" in node.get("type", "") for node in root.iter()):
        checkCodeIsTrusted(source, "a PythonForce, which is a pickle", trustCode)
    # OpenMM would build whatever type is named, and cast it to a Force.
    for node in root.iterfind(".//Force[@type]"):
        if NON_FORCE_TYPE.fullmatch(typeName := node.attrib["type"]):
            raise OpenMMException(f"{source} has a {typeName} in place of a Force.")
    return root


def formatXml(node: ElementTree.Element) -> str:
    try:
        return ElementTree.tostring(node, encoding="unicode")
    except RecursionError:
        raise OpenMMException(f"The XML element {node.tag} is nested too deeply.") from None


def deserializeXml(xml: str | bytes, source: object, expectedType: type, trustCode: bool = False) -> Any:
    """Read a System or a State."""
    root, typeName = parseXml(xml, source, trustCode), expectedType.__name__
    # OpenMM would build whatever type the XML names, and cast it to the type of the tag.
    if (root.tag, root.get("type")) != (typeName, typeName):
        raise OpenMMException(f"{source} is not a {typeName} that XmlSerializer wrote.")
    try:
        return XmlSerializer.deserialize(formatXml(root))
    except OpenMMException as error:
        raise OpenMMException(f"{source} is not a {typeName} that XmlSerializer wrote ({error}).") from None


def toForce(node: ElementTree.Element) -> Force:
    """OpenMM reads a number up to its first odd character, so that "0,5" would pass for 0."""
    force = XmlSerializer.deserialize(formatXml(node))
    written = ElementTree.fromstring(XmlSerializer.serialize(force)).iter()
    fields = {(one.tag, key, bool(NUMBER.fullmatch(value))) for one in written for key, value in one.items()}
    for one in node.iter():
        for key, value in one.items():
            isNumeric = (one.tag, key, True) in fields and (one.tag, key, False) not in fields
            if isNumeric and key != "openmmVersion" and not NUMBER.fullmatch(value):
                raise OpenMMException(f'{key}="{value}" in a {one.tag} must be a plain number, such as 1000.5.')
    return force


def readForces(path: Path, trustCode: bool = False) -> list[Force]:
    """The file's Force, or those of its System."""
    with path.open("rb") as file:
        text = file.read(LARGEST_FILE + 1)
    if len(text) > LARGEST_FILE:
        raise OpenMMException(f"{path} is over the limit of {LARGEST_FILE // 10**6} MB for a force.")
    root = parseXml(text, path, trustCode)
    nodes = root.findall("Forces/Force") if root.tag == "System" else [root] if root.tag == "Force" else []
    if not nodes or not all(node.get("type", "").endswith("Force") for node in nodes):
        raise OpenMMException(f"{path} must hold a Force, or a System of them, as XmlSerializer writes it.")
    try:
        return [toForce(node) for node in nodes]
    except OpenMMException as error:
        raise OpenMMException(f"Cannot read the force in {path}: {error}") from None
