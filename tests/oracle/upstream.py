"""Drives the `bioemu` package. It runs in the oracle's own environment (`python3 dev.py oracle`)."""

import hashlib
import os
import shutil
import tempfile
from contextlib import ExitStack, contextmanager
from pathlib import Path
from unittest import mock

import mdtraj
import numpy as np
import torch
from Bio.SeqUtils import seq3
from bioemu import convert_chemgraph, denoiser, model_utils, sample
from torch_geometric.data import Batch

SAMPLERS = {"dpm": (denoiser.dpm_solver, 50, 0.0), "heun": (denoiser.heun_denoiser, 100, 0.5)}


def loadProcesses(folder):
    """The diffusion processes. Their tables take a quarter of an hour unless the test data holds them."""
    cache = Path(tempfile.gettempdir()) / f"bioemu-so3-cache-{os.getuid()}"
    if "OPENMM_BIOEMU_TEST_DATA" in os.environ and not cache.exists():
        shutil.copytree(Path(os.environ["OPENMM_BIOEMU_TEST_DATA"]) / "so3-cache", cache)
    return model_utils.load_sdes(Path(folder) / "config.yaml", cache_so3_dir=str(cache))


class Upstream:
    """One model and one protein. With `dropout=None` the model stays as upstream's own command leaves it."""

    def __init__(self, folder, sequence, single, pair, dropout=0.0):
        self.network = model_utils.load_model(Path(folder) / "checkpoint.ckpt", Path(folder) / "config.yaml")
        for module in self.network.modules():
            if isinstance(module, torch.nn.Dropout) and dropout is not None:
                module.p = dropout
        self.processes = loadProcesses(folder)
        self.length = len(sequence)
        with tempfile.TemporaryDirectory() as cache:
            key = hashlib.sha256(sequence.encode()).hexdigest()
            np.save(f"{cache}/{key}_single.npy", single)
            np.save(f"{cache}/{key}_pair.npy", pair)
            self.graph = sample.get_context_chemgraph(sequence, cache_embeds_dir=cache)

    def unflatten(self, values):
        return values.reshape(-1, self.length, *values.shape[1:]).cpu().numpy()

    @torch.no_grad()
    def score(self, positions, rotations, time):
        batch = Batch.from_data_list([self.graph] * len(positions)).replace(
            pos=torch.tensor(positions).reshape(-1, 3), node_orientations=torch.tensor(rotations).reshape(-1, 3, 3)
        )
        scores = denoiser.get_score(batch, self.processes, self.network, torch.full((len(positions),), time))
        return self.unflatten(scores["pos"]), self.unflatten(scores["node_orientations"])

    @torch.no_grad()
    def sample(self, count, sampler="dpm", steps=None, noise=None, device="cpu"):
        solver, defaultSteps, defaultNoise = SAMPLERS[sampler]
        result = solver(
            sdes=self.processes,
            batch=Batch.from_data_list([self.graph] * count),
            score_model=self.network,
            device=torch.device(device),
            N=steps or defaultSteps,
            noise=defaultNoise if noise is None else noise,
            max_t=0.99,
            eps_t=0.001,
        )
        return self.unflatten(result.pos), self.unflatten(result.node_orientations)

    @contextmanager
    def startingFrom(self, positions, rotations):
        with ExitStack() as stack:
            for name, values in (("pos", positions), ("node_orientations", rotations)):
                start = torch.tensor(values).flatten(0, 1)
                stack.enter_context(mock.patch.object(self.processes[name], "prior_sampling", return_value=start))
            yield

    def denoise(self, positions, rotations, sampler):
        """Run a sampler from given noise, with none added on the way."""
        with self.startingFrom(positions, rotations):
            return self.sample(len(positions), sampler, noise=0.0)

    def fitStability(self, positions, rotations, reference, share, threshold):
        """Give the loss of property fine-tuning, and leave its gradient in the network."""
        from bioemu.training import foldedness, loss

        topology = mdtraj.Topology()
        chain = topology.add_chain()
        for code in self.graph.sequence:
            topology.add_atom("CA", mdtraj.element.carbon, topology.add_residue(seq3(code).upper(), chain))
        with self.startingFrom(positions, rotations):
            value = loss.calc_ppft_loss(
                score_model=self.network,
                sdes=self.processes,
                batch=[self.graph.replace(system_id="one")],
                n_replications=len(positions),
                mid_t=0.786,
                N_rollout=7,
                record_grad_steps={3, 4, 5},
                reference_info_lookup={"one": foldedness.compute_contacts(mdtraj.Trajectory(reference, topology))},
                target_info_lookup={"one": foldedness.TargetInfo(threshold, 10, share)},
            )
        value.backward()
        return value.item()

    def takeStep(self, count, optimizer):
        """A step of training on noise, which costs what one on noisy structures does."""
        batch = Batch.from_data_list([self.graph] * count)
        batch = batch.replace(**{name: one.prior_sampling(batch[name].shape) for name, one in self.processes.items()})
        outputs = self.network(batch, torch.rand(count))
        sum((outputs[name] - torch.randn_like(outputs[name])).square().mean() for name in self.processes).backward()
        torch.nn.utils.clip_grad_norm_(self.network.parameters(), 1)
        optimizer.step()
        optimizer.zero_grad()


def buildAtoms(sequence, positions, rotations):
    """Backbone atoms in nm, as (frames, atoms, 3)."""
    frames = []
    for position, rotation in zip(positions, rotations, strict=True):
        atoms, present, _ = convert_chemgraph.get_atom37_from_frames(
            torch.tensor(10 * position), torch.tensor(rotation), sequence
        )
        frames.append(0.1 * atoms[present].numpy())
    return np.stack(frames)


def passesFilter(sequence, positions, rotations):
    with tempfile.NamedTemporaryFile(suffix=".pdb") as file:
        centred = positions - positions.mean(axis=1, keepdims=True)
        first = int(np.abs(centred).max(axis=(1, 2)).argmin())  # A frame that fits the columns of a PDB file
        convert_chemgraph._write_pdb(
            torch.tensor(10 * centred[first]), torch.tensor(rotations[first]), sequence, file.name
        )
        trajectory = mdtraj.Trajectory(buildAtoms(sequence, centred, rotations), mdtraj.load_topology(file.name))
    return np.all(convert_chemgraph._filter_unphysical_traj_masks(trajectory), axis=0)
