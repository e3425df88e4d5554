"""Train or fine-tune a model, as a YAML file says. Run it again to resume.

For several processes, start each with its rank. The defaults are the variables RANK, WORLD_SIZE, MASTER_ADDR and
MASTER_PORT, as in PyTorch.
"""

import argparse
import os

from ..files import toPath
from ..training.trainer import Trainer


def addArguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("settings", type=toPath, help="the YAML file")
    address = ":".join(filter(None, (os.environ.get("MASTER_ADDR"), os.environ.get("MASTER_PORT"))))
    group = parser.add_argument_group("several processes")
    group.add_argument("--rank", type=int, default=os.environ.get("RANK") or 0, help="from 0")
    group.add_argument("--num-processes", type=int, default=os.environ.get("WORLD_SIZE") or 1)
    group.add_argument("--address", default=address, metavar="HOST:PORT", help="at which rank 0 listens")
    group.add_argument("--device", help="this process's, such as cuda:1, in place of the file's")


def run(options: argparse.Namespace) -> None:
    group = {"rank": options.rank, "numProcesses": options.num_processes, "address": options.address}
    trainer = Trainer(options.settings, device=options.device, **group)
    folder = trainer.train()
    if options.rank == 0:
        print(f"The model after {trainer.getNumSteps()} steps is in {folder}")
