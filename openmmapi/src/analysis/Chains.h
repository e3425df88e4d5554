#pragma once

#include "bioemu/Topology.h"
#include <array>
#include <map>

namespace BioEmuPlugin {

/** The amino acids of one chain. */
struct ProteinChain {
    struct Member {
        /** Its index in the topology, and the number in its id. */
        int index, number;
        /** Its heavy atoms, under the PDB's names. */
        std::map<std::string, int> atoms;
        /** An atom's index in the topology, or -1. */
        int find(const std::string& name) const;
    };
    std::string id, sequence;
    std::vector<Member> residues;
};

/** Each residue that has a CA atom and is, or looks like, an amino acid. */
std::vector<ProteinChain> findChains(const Topology& topology);

struct ChainMatch {
    ProteinChain reference, ensemble;
    /** Positions in the two chains, in order. */
    std::vector<std::array<int, 2>> pairs;
};

/**
 * Align the one related pair of chains. It is an error if there is none, or if there are several that differ.
 *
 * @param name  what messages call the reference
 */
ChainMatch matchChains(const Topology& reference, const Topology& ensemble, const std::string& name);

} // namespace BioEmuPlugin
