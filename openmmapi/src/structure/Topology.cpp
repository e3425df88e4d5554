#include "bioemu/Topology.h"
#include "bioemu/Sequence.h"
#include "structure/AminoAcids.h"
#include <algorithm>

namespace BioEmuPlugin {

Topology Topology::createBackbone(const std::string& sequence) {
    Topology topology;
    for (const char code : parseSequence(sequence)) {
        const auto index = static_cast<int>(topology.residues.size());
        topology.residues.push_back(
            {std::string(AminoAcids.at(findAminoAcid(code)).name), std::to_string(index + 1), "", "A"});
        for (const std::string name : {"N", "CA", "C", "CB", "O"})
            if (name != "CB" || code != 'G')
                topology.atoms.push_back({name, name.substr(0, 1), index});
    }
    return topology;
}

std::string Topology::getSequence() const {
    std::string sequence;
    for (const Residue& residue : residues) {
        const auto* const type = std::ranges::find(AminoAcids, residue.name, &AminoAcid::name);
        sequence += type == AminoAcids.end() ? 'X' : type->code;
    }
    return sequence;
}

} // namespace BioEmuPlugin
