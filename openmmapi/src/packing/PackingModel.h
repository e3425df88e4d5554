#pragma once

#include "packing/PairEnergy.h"
#include <filesystem>

namespace BioEmuPlugin {

/**
 * The axes of a residue, as columns: x halves the angle N-CA-C from behind, and y points from N to C. They are
 * left-handed if `isMirrored`, for a D-amino acid.
 */
Eigen::Matrix3f getResidueAxes(const Point& n, const Point& ca, const Point& c, bool isMirrored = false);

/** The conformations of one amino acid. They are several to a named rotamer, which stands in for flexibility. */
struct Rotamers {
    /** A column for each: x, y and z of each atom from CB on, in nm from CA along the residue's axes. */
    Eigen::MatrixXf atoms;
    /** A column of chi angles for each, in radians. */
    Eigen::MatrixXf chis;
    /** A row for each, from the hidden layer and a 1 to its energy in kT. */
    Eigen::MatrixXf weights;
    Eigen::VectorXf hiddenBias;

    int getCount() const { return static_cast<int>(atoms.cols()); }
};

/**
 * What tools/packer fits to crystal structures. A rotamer's own energy comes from a network with one hidden layer, of
 * phi and psi in its residue and the two beside it, and of how buried it is.
 */
struct PackingModel {
    static constexpr int NumFeatures = 29, NumHidden = 48;
    /** In the order of AminoAcids. */
    std::array<Rotamers, 20> rotamers;
    Eigen::MatrixXf inputWeights;
    /** As PairEnergy takes them. */
    Eigen::MatrixXf pairValues;

    /** The one that is installed. */
    static const PackingModel& get();
    static PackingModel load(const std::filesystem::path& path);
    void save(const std::filesystem::path& path) const;
};

} // namespace BioEmuPlugin
