#pragma once

#include "bioemu/Tensor.h"
#include <string>

namespace BioEmuPlugin {

/**
 * For each query and target, the maximum number of identical residues over all alignments without gaps, including
 * those in which the sequences overlap only in part. X, the unknown residue, matches nothing.
 *
 * @return an array of shape (queries, targets)
 */
Tensor countUngappedMatches(const std::vector<std::string>& queries, const std::vector<std::string>& targets,
                            int threadCount);

} // namespace BioEmuPlugin
