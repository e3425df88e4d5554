// One feature through the C++ API, on backbones from a .npy file. interfaces.py times the whole process.

#include "OpenMMBioEmu.h"
#include "io/Npy.h"
#include <iostream>
#include <openmm/CustomBondForce.h>

using namespace BioEmuPlugin;

int main(int count, char** words) try {
    const std::vector<std::string> arguments(words + 1, words + count);
    const std::string &feature = arguments.at(0), &sequence = arguments.at(1), &input = arguments.at(2);
    if (feature == "sample" || feature == "steer") {
        Generator generator(Model("demo"), Embedding::loadDemo(sequence));
        generator.setSampler("multistep");
        if (feature == "steer") {
            auto* const force = new OpenMM::CustomBondForce("5 * (r - 1.5)^2");
            force->addBond(1, 44);
            generator.addForce(force);
        }
        generator.sample(std::stoi(input), 1);
    } else if (feature == "embed") {
        SequenceEncoder(arguments.at(3)).encode(Alignment::load(input));
    } else {
        const Ensemble ensemble(Topology::createBackbone(sequence), readNpy(input));
        if (feature == "coverage")
            EnsembleAnalyzer({ensemble.select({0, 1})}).computeCoverage(ensemble, "rmsd");
        else if (feature == "compare")
            EnsembleComparison::compute(ensemble, {ensemble});
        else if (feature == "select")
            findClusters(ensemble, 10);
        else if (feature == "pack")
            addSideChains(ensemble);
        else
            throw std::invalid_argument("There is no such feature.");
    }
} catch (const std::exception& error) {
    std::cerr << error.what() << "\n";
    return 1;
}
