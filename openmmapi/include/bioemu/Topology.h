#pragma once

#include <string>
#include <vector>

namespace BioEmuPlugin {

struct Residue {
    std::string name;
    /** The residue's number as its owner writes it. */
    std::string id;
    std::string insertionCode;
    std::string chainId;
    /** Such as "LEU 23". */
    std::string getLabel() const { return name + " " + id + insertionCode; }
};

struct Atom {
    std::string name;
    /** The element's symbol. */
    std::string element;
    /** An index into Topology::residues. */
    int residue = 0;
    /** Neither hydrogen nor a particle with no element. */
    bool isHeavy() const { return !element.empty() && element != "H" && element != "D"; }
};

using IndexPairs = std::vector<std::pair<int, int>>;

/** The atoms and residues of an Ensemble, in order. */
struct Topology {
    std::vector<Residue> residues;
    std::vector<Atom> atoms;
    /** N, CA, C, CB (except in glycine) and O of each residue, in chain A, numbered from 1. */
    static Topology createBackbone(const std::string& sequence);
    /** The one-letter codes of the residues, with X for any but the 20 standard names. */
    std::string getSequence() const;
};

} // namespace BioEmuPlugin
