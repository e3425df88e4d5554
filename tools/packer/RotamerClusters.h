#pragma once

#include "Crystals.h"

namespace BioEmuPlugin {

/** The chi angles of a side chain. A last one that is symmetric is brought into half of the circle. */
Eigen::VectorXf measureChis(int type, const Eigen::Matrix3Xf& sideChain);

/** Cluster an amino acid's side chains by their chi angles, and give each cluster its own mean geometry. */
Rotamers findRotamers(int type, std::span<const Crystal> crystals);

int findNearestRotamer(const Eigen::MatrixXf& rotamerChis, const Eigen::VectorXf& chis);

} // namespace BioEmuPlugin
