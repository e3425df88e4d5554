"""The NMR structures of two fast-folding proteins, which a working model samples most of the time."""

from dataclasses import dataclass

import numpy as np
from openmm import app

from ..ensemble import Ensemble
from ..models import CHIGNOLIN, TRPCAGE

# The largest CA RMSD, in nm, at which a sample counts as near the structure.
FOLDED_RMSD = 0.3


@dataclass(frozen=True)
class KnownFold:
    name: str
    sequence: str
    caPositions: str
    """x, y and z of each CA atom, in nm."""

    def createReference(self, backbone: app.Topology) -> Ensemble:
        """`backbone` is the topology of the samples, which names the residues."""
        topology = app.Topology()
        chain = topology.addChain()
        for residue in backbone.residues():
            topology.addAtom("CA", app.element.carbon, topology.addResidue(residue.name, chain))
        return Ensemble(topology, np.array(self.caPositions.split(), float).reshape(1, -1, 3))


# The first models of the Protein Data Bank's entries 1UAO and 1L2Y (CC0), centred and rounded.
KNOWN_FOLDS = (
    KnownFold(
        "chignolin",
        CHIGNOLIN,
        """-.64 -.04 .20   -.37 .00 -.07   -.08 .16 .12   .10 .37 -.14   .40 .40 .10
        .51 .06 -.01   .29 .03 -.33   .09 -.27 -.22   -.22 -.37 .00   -.08 -.35 .35""",
    ),
    KnownFold(
        "Trp-cage",
        TRPCAGE,
        """-.97 .36 -.17   -.60 .45 -.26   -.47 .32 .09   -.69 .01 .05   -.52 -.07 -.29
        -.18 -.01 -.11   -.27 -.24 .18   -.41 -.53 -.04   -.06 -.55 -.20   .10 -.61 .15
        .16 -.25 .26   .53 -.20 .37   .60 -.57 .26   .53 -.48 -.11   .84 -.26 -.20
        .62 .06 -.22   .57 .36 .02   .22 .45 .16   .01 .70 -.05   -.02 1.05 .12""",
    ),
)
