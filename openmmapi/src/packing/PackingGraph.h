#pragma once

#include "packing/PackingModel.h"

namespace BioEmuPlugin {

struct PackingResidue {
    /** An index into AminoAcids. */
    int type;
    Point n, ca, c, o;
    /** The residue with which it forms a disulfide, or -1. */
    int partner = -1;
    /** If not empty, added to each rotamer's energy. */
    Eigen::VectorXf bias = {};
    /** A rotamer that is never pruned, or -1. */
    int required = -1;
    /** Whether it is a D-amino acid, which is packed as the mirror image of the L form. */
    bool isMirrored = false;
};

/** The energy of a backbone's side chains, as terms for one residue and for two. */
struct PackingGraph {
    static constexpr int MostCandidates = 32;
    struct Node {
        Eigen::Matrix<float, PackingModel::NumFeatures, 1> features;
        Eigen::VectorXf hidden;
        /** The fixed atoms in reach. */
        std::vector<Site> surroundings;
        /** The candidates: the rotamers that fit the backbone. Then their energies, and their atoms as in Rotamers. */
        std::vector<int> rotamers;
        Eigen::VectorXf energies;
        Eigen::MatrixXf atoms;
        /** The candidates' atoms past CB in two forms, and a sphere around them. */
        std::vector<AtomLanes> lanes;
        std::vector<Site> sites;
        Point center = Point::Zero();
        float radius = 0;
    };
    struct Edge {
        int first, second;
        /** A row for each candidate of the first, and a column for each of the second. */
        Eigen::MatrixXf energies;
    };
    /** One for each residue. Glycine and alanine have one candidate. */
    std::vector<Node> nodes;
    std::vector<Edge> edges;
};

/** @param obstacles  atoms outside the residues */
PackingGraph buildPackingGraph(const PackingModel& model, const PairEnergy& energy,
                               std::span<const PackingResidue> residues, std::span<const Site> obstacles = {});

/** The strain of a disulfide's bond, angles and dihedral, in kT. Rigid rotamers need it to be soft. */
float getDisulfideEnergy(const Point& cb1, const Point& sg1, const Point& sg2, const Point& cb2, float stiffness = 1);

} // namespace BioEmuPlugin
