"""Matplotlib figures, made without pyplot so that a user's own backend and figures are left alone."""

import math
from collections.abc import Iterable, Mapping
from itertools import cycle
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from openmm import unit

from ..comparison import EnsembleComparison, Summary
from ..values import Array

# Okabe and Ito's colours, which people with a colour deficiency can tell apart
COLOURS = ["#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#777777"]
Curves = Mapping[str, tuple[Array, Array]]


def literal(name: str) -> str:
    """Matplotlib reads text between dollars as mathematics, and hides a label that starts with an underscore."""
    return (" " if name.startswith("_") else "") + name[:40].replace("$", r"\$")


def createPanels(count: int, columns: int = 3, size: tuple[float, float] = (3.7, 3.0)) -> tuple[Figure, list[Any]]:
    columns = min(columns, count)
    rows = math.ceil(count / columns)
    figure = Figure(figsize=(size[0] * columns, size[1] * rows), layout="constrained")
    panels = [figure.add_subplot(rows, columns, index + 1) for index in range(count)]
    for panel in panels:
        panel.spines[["top", "right"]].set_visible(False)
    return figure, panels


def getColours(names: Iterable[str]) -> dict[str, str]:
    return dict(zip(names, cycle(COLOURS), strict=False))


def plotCoverage(panels: Mapping[str, tuple[str, float, Curves]]) -> Figure:
    """For each title: the axis's label, the threshold, and each ensemble's curve."""
    figure, axes = createPanels(len(panels), size=(5.5, 3.6) if len(panels) == 1 else (3.7, 3.0))
    colours = getColours(dict.fromkeys(name for _, _, curves in panels.values() for name in curves))
    for panel, (title, (label, threshold, curves)) in zip(axes, panels.items(), strict=True):
        # Each line is thinner than the one before, so that it does not hide an equal one.
        for width, (name, (thresholds, coverage)) in zip(
            np.linspace(1 + len(curves) * 0.8, 1.5, len(curves)), curves.items(), strict=True
        ):
            panel.plot(thresholds, 100 * coverage, color=colours[name], label=literal(name), linewidth=width)
        panel.axvline(threshold, color="#555555", linestyle=":", linewidth=1)
        panel.set(title=literal(title), xlabel=label, ylabel="Covered (%)", ylim=(-3, 103))
        panel.legend(frameon=False, fontsize="small")
    return figure


def plotLandscapes(summaries: Mapping[str, Summary], comparison: EnsembleComparison) -> Figure:
    figure, panels = createPanels(len(summaries))
    axis = "PC" if comparison.method == "pca" else "TIC"
    image = None
    for panel, (name, summary) in zip(panels, summaries.items(), strict=True):
        if summary.hasFreeEnergy:
            energy = np.ma.masked_invalid(summary.freeEnergy.value_in_unit(unit.kilocalorie_per_mole).T)
            image = panel.imshow(energy, origin="lower", extent=comparison.extent, aspect="auto", vmin=0, vmax=6)
        else:
            # Each point's area is proportional to its weight.
            panel.scatter(*summary.projection.T, s=12 * summary.weights / summary.weights.max(), color=COLOURS[0], lw=0)
            panel.update_datalim(np.reshape(comparison.extent, (2, 2)).T)
        panel.set(title=literal(name), xlabel=f"{axis} 1", ylabel=f"{axis} 2")
    if image is not None:
        figure.colorbar(image, ax=panels, label="Free energy (kcal/mol)", extend="max")
    return figure


def plotProfiles(summaries: Mapping[str, Summary], numbers: list[int]) -> Figure:
    figure, (rmsf, radius, helix, strand) = createPanels(4, 2, (5.5, 2.8))
    radii = {name: summary.radii.value_in_unit(unit.nanometer) for name, summary in summaries.items()}
    edges = np.histogram_bin_edges(np.concatenate(list(radii.values())), 40)
    for (name, summary), colour in zip(summaries.items(), ["#1c1c1c", *getColours(summaries).values()], strict=False):
        rmsf.plot(numbers, summary.rmsf.value_in_unit(unit.nanometer), color=colour, label=literal(name))
        radius.hist(
            radii[name], edges, weights=summary.weights, density=True, histtype="step", color=colour, linewidth=1.5
        )
        helix.plot(numbers, summary.helix, color=colour)
        strand.plot(numbers, summary.strand, color=colour)
    for panel, label in ((rmsf, "CA RMSF (nm)"), (helix, "Helix fraction"), (strand, "Strand fraction")):
        panel.set(xlabel="Residue", ylabel=label, ylim=(0, None) if panel is rmsf else (-0.03, 1.03))
        panel.xaxis.get_major_locator().set_params(integer=True)
    radius.set(xlabel="CA radius of gyration (nm)", ylabel="Density (1/nm)")
    rmsf.legend(frameon=False, fontsize="small")
    return figure


def plotContacts(summaries: Mapping[str, Summary], numbers: list[int]) -> Figure:
    figure, panels = createPanels(len(summaries))
    reference = next(iter(summaries.values()))
    ticks = np.unique(np.linspace(0, len(numbers) - 1, 5).round().astype(int))
    for panel, (name, summary) in zip(panels, summaries.items(), strict=True):
        if summary is reference:
            image = panel.imshow(summary.contacts, origin="lower", cmap="Greys", vmin=0, vmax=1)
        else:
            image = panel.imshow(summary.contacts - reference.contacts, origin="lower", cmap="RdBu_r", vmin=-1, vmax=1)
        figure.colorbar(image, ax=panel, label="Frequency" if summary is reference else "Difference")
        panel.set(title=literal(name), xlabel="Residue", ylabel="Residue")
        for axis in (panel.xaxis, panel.yaxis):
            axis.set_ticks(ticks, [numbers[tick] for tick in ticks])
    return figure


def plotAgreement(panels: Mapping[str, Curves]) -> Figure:
    """For each quantity, each ensemble's measured and predicted values."""
    figure, axes = createPanels(len(panels), size=(3.9, 3.7))
    for panel, (quantity, points) in zip(axes, panels.items(), strict=True):
        for name, colour in getColours(points).items():
            panel.scatter(*points[name], s=14, color=colour, label=literal(name))
        panel.axline((0, 0), slope=1, color="#555555", linestyle=":", linewidth=1)
        panel.set(xlabel=f"Measured {quantity} (kcal/mol)", ylabel=f"Predicted {quantity} (kcal/mol)")
        panel.legend(frameon=False, fontsize="small")
    return figure


def plotStabilities(names: list[str], energies: Array) -> Figure:
    """Each row is a value, or NaN for a bound, and the ends of its interval, which are both infinite if it has none."""
    figure, [panel] = createPanels(1, size=(6, 1.2 + 0.28 * len(names)))
    for row, (value, lower, upper) in enumerate(energies):
        if math.isinf(lower) and math.isinf(upper):
            panel.text(0.5, row, "no interval", transform=panel.get_yaxis_transform(), ha="center", va="center")
        elif math.isnan(value):
            panel.plot(upper if math.isinf(lower) else lower, row, "<" if math.isinf(lower) else ">", color=COLOURS[1])
        else:
            panel.errorbar(value, row, xerr=[[value - lower], [upper - value]], fmt="o", color=COLOURS[0])
    panel.set_yticks(range(len(names)), map(literal, names))
    panel.set(xlabel="Folding free energy (kcal/mol)", ylim=(len(names) - 0.5, -0.5))
    return figure
