#pragma once

#include "packing/PackingGraph.h"

namespace BioEmuPlugin {

struct Crystal {
    std::vector<PackingResidue> residues;
    /** Each residue's atoms from CB on, from CA along its axes; or nothing if one is missing. */
    std::vector<Eigen::Matrix3Xf> sideChains;
};

/** The chains that a folder's index.csv does not mark as `in_db379`. Those are never opened. */
std::vector<Crystal> readFittingChains(const std::filesystem::path& folder);

} // namespace BioEmuPlugin
