"""Files on which the DCD, HDF5 and NetCDF libraries crash, hang or run code, and the process that isolates them."""

import multiprocessing
import os
import signal
import struct

import numpy as np
import pytest
import tables
from openmm import OpenMMException

from openmmbioemu import Ensemble, decoder


def loadPositions(path, topology):
    return Ensemble.load(path, topology).getPositions()._value


def writeAt(path, offset, content):
    with path.open("r+b") as file:
        file.seek(offset)
        file.write(content)


@pytest.mark.parametrize(("offset", "value", "message"), [(268, -2, "-2 atoms"), (40, 2, "2 fixed atoms")])
def test_a_dcd_header_that_can_crash_the_reader_is_refused(cage, tmp_path, offset, value, message):
    cage[:3].save(path := tmp_path / "md.dcd")
    assert struct.unpack_from("<3i", path.read_bytes(), 264) == (4, cage.topology.getNumAtoms(), 4)
    writeAt(path, offset, struct.pack("<i", value))
    with pytest.raises(OpenMMException, match=f"md.dcd.* declares {message}"):
        Ensemble.load(path, cage.topology)


@pytest.mark.parametrize("suffix", ["h5", "nc"])
def test_a_decoder_crash_is_an_error_and_other_files_stay_readable(cage, tmp_path, monkeypatch, suffix):
    for name in ("first", "second"):
        cage[:3].toMDTraj().save(tmp_path / f"{name}.{suffix}")
    first, second = (Ensemble.load(tmp_path / f"{name}.{suffix}", cage.topology) for name in ("first", "second"))
    sendRequest = decoder.Decoder.sendRequest

    def crashAndSend(self, *arguments, **options):
        self._process.send_signal(signal.SIGSEGV)
        sendRequest(self, *arguments, **options)

    with monkeypatch.context() as patch:
        patch.setattr(decoder.Decoder, "sendRequest", crashAndSend)
        with pytest.raises(OpenMMException, match=f"first.{suffix}.*crashed: Segmentation fault"):
            first.getPositions()
    np.testing.assert_allclose(second.getPositions()._value, cage[:3].getPositions()._value, atol=1e-3)


def test_a_file_that_never_finishes_decoding_is_an_error(cage, tmp_path, monkeypatch):
    cage[:3].toMDTraj().save(path := tmp_path / "md.h5")
    with tables.open_file(path, "a") as file:
        file.root.coordinates.attrs.units = "nanometers**9**9**9"  # MDTraj evaluates it.
    monkeypatch.setattr(decoder, "CPU_TIMEOUT", 1)
    with pytest.raises(OpenMMException, match=r"md\.h5.*CPU time limit"):
        Ensemble.load(path)


def test_a_pickled_hdf5_attribute_is_not_executed(cage, tmp_path):
    class DirectoryCreator:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "created"),)

    cage[:3].toMDTraj().save(path := tmp_path / "md.h5")
    with tables.open_file(path, "a") as file:
        file.root._v_attrs.note = DirectoryCreator()
    assert not (tmp_path / "created").exists()
    np.testing.assert_allclose(loadPositions(path, None), cage[:3].getPositions()._value, atol=1e-6)
    assert not (tmp_path / "created").exists()


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
@pytest.mark.parametrize("suffix", ["h5", "nc"])
def test_an_open_file_survives_a_fork_and_its_replacement(cage, tmp_path, suffix):
    cage[:3].save(path := tmp_path / f"md.{suffix}")
    ensemble = Ensemble.load(path, cage.topology)
    expected = loadPositions(path, cage.topology)  # Closing this second reader must not close the first.

    def checkFrames():
        np.testing.assert_array_equal(ensemble.getPositions()._value, expected)

    process = multiprocessing.get_context("fork").Process(target=checkFrames)
    process.start()
    checkFrames()
    process.join()
    assert process.exitcode == 0
    cage[3:5].save(path, overwrite=True)
    assert len(loadPositions(path, cage.topology)) == 2
    checkFrames()
