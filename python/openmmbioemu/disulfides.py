"""The disulfides that a user declares, by residue numbers."""

import re
from collections.abc import Iterable
from typing import Any

from openmm import OpenMMException, app

import openmmbioemu.native as native

Disulfides = str | Iterable[Iterable[Any]] | None


def getNumber(residue: app.Residue) -> str:
    return f"{residue.id}{residue.insertionCode.strip()}"


def findIndex(residues: list[app.Residue], number: Any) -> int:
    """A number may have an insertion code after it, and a chain and a colon before it."""
    text = getNumber(number) if isinstance(number, app.Residue) else str(number).strip()
    if isinstance(number, app.Residue) and len({residue.chain.id for residue in residues}) > 1:
        text = f"{number.chain.id}:{text}"
    matches = [one.index for one in residues if text in (getNumber(one), f"{one.chain.id}:{getNumber(one)}")]
    if len(matches) > 1:
        raise OpenMMException(f'Several chains have a residue {text}, so name one as in "A:{text}".')
    if not matches:
        raise OpenMMException(
            f"A disulfide names residue {text}, but the ensemble's run from {residues[0].id} to {residues[-1].id}."
        )
    return matches[0]


def parse(text: str) -> list[tuple[str, ...]]:
    number = r"(?:\w+:)?-?\d+[A-Za-z]?"
    words = re.split(r"[,;\s]+", re.sub(r"\s*[-\u2013]\s*", "-", text).strip(",; \t\r\n"))
    matches = [re.fullmatch(f"({number})-({number})", word) for word in words]
    if not all(matches):
        raise OpenMMException(f'The disulfides "{text}" are not pairs of residue numbers, as "5-55,14-38" is.')
    return [match.groups() for match in matches if match]


def resolve(ensemble: Any, disulfides: Disulfides) -> list[tuple[int, int]]:
    """The residues' indices. With none declared they are those of the ensemble's own SG atoms.

    A backbone cannot distinguish a disulfide from a metal site, so one that suggests disulfides needs a declaration.
    """
    word = disulfides.strip().lower() if isinstance(disulfides, str) else None
    if word in ("none", ""):
        return []
    residues = list(ensemble.topology.residues())
    if disulfides is None or word == "auto":
        found = list(native.findDisulfides(ensemble._native))
        hasSulfur = [any(atom.name == "SG" for atom in residue.atoms()) for residue in residues] if found else []
        guesses = [pair for pair in found if word is None and not all(hasSulfur[index] for index in pair)]
        if guesses:
            declaration = ",".join("-".join(getNumber(residues[index]) for index in pair) for pair in found)
            raise OpenMMException(
                f"The backbone suggests the disulfides {declaration}, but cysteines around a metal look the same. Set "
                f'disulfides (--disulfides) to "{declaration}" or "auto" to form them, or to "none" for free cysteines.'
            )
        return found
    pairs = []
    for pair in parse(disulfides) if isinstance(disulfides, str) else disulfides:
        members = list(pair) if isinstance(pair, Iterable) and not isinstance(pair, str) else []
        if len(members) != 2:
            raise OpenMMException(f"A disulfide is a pair of residue numbers, such as (5, 55), not {pair!r}.")
        pairs.append((findIndex(residues, members[0]), findIndex(residues, members[1])))
    return pairs


def addBonds(topology: app.Topology, pairs: list[tuple[int, int]]) -> None:
    sulfurs = {atom.residue.index: atom for atom in topology.atoms() if atom.name == "SG"}
    for first, second in pairs:
        topology.addBond(sulfurs[first], sulfurs[second])
