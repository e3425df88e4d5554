#pragma once

#include "bioemu/Ensemble.h"
#include <memory>

namespace BioEmuPlugin {

/** What is wrong with a structure. */
struct SeedDefect {
    /** "" if nothing is. */
    std::string reason;
    /** Indices of the residues involved. */
    std::vector<int> residues;
};

/**
 * The geometry of seeding: it places every atom of a prepared protein on a sampled backbone, and checks the result once
 * that has been relaxed. Arrays have the shape (atoms, 3), in nm.
 */
class SeedBuilder {
public:
    /**
     * @param topology      one chain with its caps, in the first `chainLength` residues, and then any ligands
     * @param source        the topology of the frames, which must have the same sequence; if empty, `topology` itself
     * @param pose          the user's own positions, or an empty array. They define the chirality of the stereocenters,
     *                      the isomer of peptide bonds that the frames lack, and the pockets of the ligands.
     */
    SeedBuilder(const Topology& topology, const IndexPairs& bonds, int chainLength, const Topology& source,
                const Tensor& pose);
    ~SeedBuilder();
    SeedBuilder(const SeedBuilder&) = delete;
    SeedBuilder& operator=(const SeedBuilder&) = delete;

    /**
     * Give each stereocenter that the pose does not determine the chirality that it has in most of these frames.
     * Otherwise it is that of the natural amino acid.
     */
    void inferChirality(const Ensemble& frames);

    /**
     * Throws if no attempt could help: for a chain break, a stereocenter whose chirality is ambiguous, or a cyclic
     * chain, a disulfide or a pocket that the frame cannot form.
     *
     * @param attempt   0 keeps the frame's side chains if it has them all, or takes the likeliest; later ones vary
     * @param troubled  residues whose side chains should vary most
     */
    Tensor build(const Tensor& frame, int attempt = 0, const std::vector<int>& troubled = {}) const;
    /** Look for wrong chirality, new cis peptides, bonds through rings, stretched bonds, clashes, and drift. */
    SeedDefect check(const Tensor& positions, const Tensor& frame) const;
    /** Of N, CA, C and O, after superposition. */
    double getBackboneRmsd(const Tensor& positions, const Tensor& frame) const;

    /** The topology's, as indices of residues in the source. */
    IndexPairs getDisulfides() const;
    /** About that of a single bond between these atoms. */
    double getBondLength(int first, int second) const;
    /** N, CA and C of each amino acid, and the heavy atoms of ligands. */
    std::vector<int> getAnchorAtoms() const;
    /** The four atoms of omega for each peptide bond, one after another. Includes caps and cyclic chains. */
    std::vector<int> getPeptideAtoms() const;
    /** For each peptide bond 0 if it is to be cis, and else pi. */
    std::vector<double> getOmegas(const Tensor& frame) const;

private:
    struct State;
    std::unique_ptr<State> state;
};

} // namespace BioEmuPlugin
