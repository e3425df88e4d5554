"""Reading XML runs no code unless the user sets trustCode."""

from pathlib import Path

import numpy as np
import openmm
import pytest
from conftest import CHIGNOLIN
from openmm import OpenMMException, XmlSerializer, app
from seeds import OBC, createFastSystem, createModeller

from openmmbioemu import Ensemble, Generator, Seeder
from openmmbioemu.commands import main
from openmmbioemu.commands.seed import readSystem

MARKER = Path("marker")


def restoreComputation():
    MARKER.touch()
    return Computation()


class Computation:
    """A zero energy that creates MARKER when it is unpickled."""

    def __call__(self, state):
        return 0.0, np.zeros((len(state.getPositions()), 3))

    def __reduce__(self):
        return restoreComputation, ()


def createForce(isNested):
    force = openmm.PythonForce(Computation())
    if not isNested:
        return force
    outerForce = openmm.CustomCVForce("inner")
    outerForce.addCollectiveVariable("inner", force)
    return outerForce


@pytest.fixture(autouse=True)
def changeToTemporaryDirectory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="module")
def frames():
    return Generator(CHIGNOLIN, "demo", properties={"Precision": "single"}).sample(1, seed=2)


def assertRequiresTrust(capsys, *arguments):
    MARKER.unlink(missing_ok=True)
    assert main(arguments) == 1
    assert "--trust-code" in capsys.readouterr().err
    assert not MARKER.exists()
    assert main([*arguments, "--trust-code"]) == 0
    assert MARKER.exists()


@pytest.mark.parametrize("isNested", [False, True])
def test_a_generator(generator, isNested):
    generator.addForce(createForce(isNested))
    xml = generator.toXml()
    MARKER.unlink()
    with pytest.raises(OpenMMException, match=r"PythonForce.*trustCode"):
        Generator.fromXml(xml)
    assert not MARKER.exists()
    assert Generator.fromXml(xml, trustCode=True).getNumForces() == 1


def test_the_forces_of_the_sample_command(capsys):
    Path("force.xml").write_text(XmlSerializer.serialize(createForce(False)))
    options = "--model", "demo", "--sampler", "multistep", "--num-particles", "4", "--seed", "1"
    assertRequiresTrust(capsys, "sample", CHIGNOLIN, "2", "samples", "--forces", "force.xml", *options)


def test_the_system_of_the_seed_command(frames, capsys):
    frames.save("samples")
    modeller = createModeller(frames)
    app.PDBFile.writeFile(modeller.topology, modeller.positions, "protein.pdb")
    system = createFastSystem(modeller.topology)
    system.addForce(createForce(False))
    Path("system.xml").write_text(XmlSerializer.serialize(system))
    assertRequiresTrust(capsys, "seed", "samples", "--topology", "protein.pdb", "--system", "system.xml")


@pytest.mark.parametrize(
    "rewrite",
    [
        lambda xml: xml,
        lambda xml: xml.replace('type="PythonForce"', "type = 'PythonForce'"),
        lambda xml: xml.replace('type="PythonForce"', 'type="Python&#70;orce"'),
        lambda xml: xml.replace('type="PythonForce"', 'type="Python&amp;#70;orce"'),
        lambda xml: xml.replace("<Forces>", "<Forces><!-- > ").replace("</Forces>", " --></Forces>"),
        lambda xml: xml + "<System/>",
    ],
)
def test_rewritten_xml_runs_no_code(rewrite):
    system = openmm.System()
    system.addForce(createForce(True))
    Path("system.xml").write_text(rewrite(XmlSerializer.serialize(system)))
    try:
        assert readSystem(Path("system.xml")).getNumForces() == 0
    except OpenMMException as error:
        assert "system.xml" in str(error)
    assert not MARKER.exists()


def test_an_integrator_in_place_of_a_force_is_refused():
    integratorXml = XmlSerializer.serialize(openmm.VerletIntegrator(1)).partition("?>")[2]
    forcesXml = f"<Forces>{integratorXml.replace('<Integrator', '<Force')}</Forces>"
    Path("system.xml").write_text(XmlSerializer.serialize(openmm.System()).replace("<Forces/>", forcesXml))
    with pytest.raises(OpenMMException, match="VerletIntegrator in place of a Force"):
        readSystem(Path("system.xml"))


def test_a_state_in_a_seed_directory(frames):
    seeder = Seeder.fromForceField(frames, OBC)
    (statePath,) = seeder.seedToFolder(frames, "seeds")
    Path(statePath).write_text(XmlSerializer.serialize(createForce(False)))
    Path("seeds/topology.pdb").unlink()
    with pytest.raises(OpenMMException, match="PythonForce"):
        seeder.seedToFolder(frames, "seeds")
    assert not MARKER.exists()


@pytest.mark.parametrize(
    "element",
    [
        "<Script>open('marker', 'w').close()</Script>",
        "<InitializationScript>open('marker', 'w').close()</InitializationScript>",
        """<NonbondedForce coulomb14scale="0.833333" lj14scale="0.5"
            useDispersionCorrection="open('marker', 'w').close()"/>""",
    ],
)
def test_a_force_field_that_includes_code(frames, capsys, element):
    frames.save("samples")
    Path("fields").mkdir()
    Path("fields/code.xml").write_text(f"<ForceField>{element}</ForceField>")
    Path("fields/main.xml").write_text('<ForceField><Include file="code.xml"/></ForceField>')
    with pytest.raises(OpenMMException, match=r"code\.xml.*trustCode"):
        Seeder.fromForceField(Ensemble.load("samples"), [*OBC, "fields/main.xml"])
    assertRequiresTrust(capsys, "seed", "samples", "--force-field", *OBC, "fields/main.xml")
