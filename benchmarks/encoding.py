"""Time the embedding step beside the bioemu package's, as whole processes on the same cores, with seeded parameters.

It needs `python3 dev.py oracle`. The peer takes several minutes for each alignment.
"""

import argparse
import os
import sys
import tempfile
from pathlib import Path

from common import COMMAND, ORACLE, Run, describeMachine, measure, printHeader, printRow

import seededalphafold  # isort: skip

PEER = "import sys, upstreamalphafold; upstreamalphafold.embed(*sys.argv[1:])"


def timeOurs(alignment: Path, parameters: Path, precision: str) -> Run:
    with tempfile.TemporaryDirectory() as cache:
        flags = "--parameters", parameters, "--precision", precision, "--cache-embeds-dir", cache
        return measure(COMMAND, "embed", alignment, *flags)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("alignments", nargs="+", help="A3M files, or LENGTHxDEPTH for one from a formula")
    parser.add_argument("--precisions", nargs="+", default=["single", "fast"])
    parser.add_argument("--no-peer", action="store_true")
    options = parser.parse_args()
    print(describeMachine())
    printHeader("Alignment", "Precision", "Seconds", "Memory, GB", "Upstream, s", "Upstream, GB", "Ratio")
    with tempfile.TemporaryDirectory() as scratch:
        parameters, oracleFolder = Path(scratch, "params/params_model_3.npz"), Path(seededalphafold.__file__).parent
        parameters.parent.mkdir()
        # In a process of its own, since a child's peak memory starts from its parent's.
        os.environ["PYTHONPATH"] = str(oracleFolder)
        measure(sys.executable, "-c", "import sys, seededalphafold as s; s.writeParameters(sys.argv[1])", parameters)
        for name in options.alignments:
            alignment = Path(name)
            if not alignment.exists():
                alignment = Path(scratch, f"{name}.a3m")
                alignment.write_text(seededalphafold.alignment(*map(int, name.split("x"))))
            peer = None if options.no_peer else measure(ORACLE, "-c", PEER, alignment, scratch)
            for precision in options.precisions:
                ours = timeOurs(alignment, parameters, precision)
                theirs = (
                    [f"{peer.seconds:.0f}", f"{peer.gigabytes:.1f}", f"{peer.seconds / ours.seconds:.1f}x"]
                    if peer
                    else [""] * 3
                )
                printRow([alignment.name, precision, f"{ours.seconds:.1f}", f"{ours.gigabytes:.1f}", *theirs])


if __name__ == "__main__":
    main()
