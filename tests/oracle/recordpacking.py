"""Records how FASPR does on the first held-out crystals, in tests/data/faspr.json.

    .conda-oracle/bin/python tests/oracle/recordpacking.py

It needs OPENMM_BIOEMU_TEST_DATA.
"""

import json
import os
import tempfile
from pathlib import Path

import mdtraj
import pyfaspr
from sidechains import countClashes, countRecovered, keepBackbone, listHeldOut

record = {}
with tempfile.TemporaryDirectory() as folder:
    scratch = f"{folder}/chain.pdb"
    for path in listHeldOut(Path(os.environ["OPENMM_BIOEMU_TEST_DATA"], "crystals"))[:20]:
        crystal = mdtraj.load(path)
        keepBackbone(crystal).save(scratch)
        Path(scratch).write_text(pyfaspr.run_FASPR(scratch))
        packed = mdtraj.load(scratch)
        assert packed.n_residues == crystal.n_residues
        record[path.name] = [*countRecovered(crystal, packed).tolist(), countClashes(packed)]
(Path(__file__).parents[1] / "data/faspr.json").write_text(json.dumps(record) + "\n")
