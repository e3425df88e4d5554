#pragma once

#include "bioemu/Coverage.h"
#include <map>

namespace BioEmuPlugin {

/** How the residues of a reference were paired with those of an ensemble. */
struct ResidueMatch {
    std::string referenceChain, ensembleChain;
    int referenceLength = 0, ensembleLength = 0;
    /** Pairs of indices into the two topologies' residues. */
    std::vector<int> referenceResidues, ensembleResidues;
    /** The pairs that differ, as "L23A" from the reference to the ensemble, by the reference's numbers. */
    std::vector<std::string> mutations;
    /** The number of pairs in the region. */
    int numMeasured = 0;
};

/**
 * Measures each frame of an ensemble against references. Residues are paired by sequence alignment, and atoms by name.
 *
 * - "rmsd": after superposition, in nm.
 * - "tm-score": of CA atoms, with the superposition that maximizes it, over the length of the shorter chain.
 * - "lddt": the distances up to 1.5 nm between residues that are kept to 0.05, 0.1, 0.2 and 0.4 nm.
 * - "contact-distance": the mean number of a residue's CA contacts (under 0.8 nm) that differ.
 * - "dssp": the share of residues with the same state of helix, strand or coil.
 * - "native-contacts": the share that is kept of the reference's CA contacts three or more residues apart.
 * - "soft-contacts": the same for contacts within 1 nm and four or more apart, each counted by a sigmoid.
 * - "mean-distance" and "paper-tm-score": what the bioemu-benchmarks package calls RMSD and TM-score on a region.
 */
class EnsembleAnalyzer {
public:
    using Properties = std::map<std::string, std::string>;
    /** Each frame of each Ensemble is a reference. The platform "" is the fastest. */
    explicit EnsembleAnalyzer(std::vector<Ensemble> references, const std::string& platformName = "",
                              const Properties& properties = {});
    ~EnsembleAnalyzer();
    /** Take other references, and keep the platform and the settings. */
    void setReferences(std::vector<Ensemble> references);
    EnsembleAnalyzer(const EnsembleAnalyzer&) = delete;
    EnsembleAnalyzer& operator=(const EnsembleAnalyzer&) = delete;
    static bool isHigherBetter(const std::string& metric);
    int getNumReferences() const;
    std::string getPlatformName() const;
    /**
     * The verdicts of the last compute(), as a JSON array. On a GPU each call is spot-checked on the CPU, and falls
     * back to the next platform if they differ; a platform that was named throws instead.
     */
    std::string getValidation() const;

    /**
     * Measure only some residues, such as "5-40,52", by the first reference's numbers; "all" is the default. Native
     * contacts count if either end is in the region.
     *
     * @param fit  the residues that are superposed, if they are others than those measured
     */
    void setRegion(const std::string& measured, const std::string& fit = "");
    /** The atoms of RMSD and lDDT: "backbone" (N, CA, C and O; the default), "ca" or "heavy". */
    void setAtoms(const std::string& name);
    /** Whether paired residues of different types count, as they do by default. */
    void setUsesMutatedResidues(bool use);
    /**
     * Take each distance within a reference to the nearest copy in its crystal, so that lattice contacts count as its
     * own. The bioemu-benchmarks package does this, and it serves only to reproduce that package's figures.
     *
     * @param cell  (3, 3), with a cell vector in each row, in nm
     */
    void setCrystalCell(const Tensor& cell);

    /** One for each Ensemble of references. */
    std::vector<ResidueMatch> match(const Ensemble& ensemble) const;
    /**
     * An array of shape (frames, references).
     *
     * @param progress  called with the number of frames that are done
     */
    Tensor compute(const Ensemble& ensemble, const std::string& metric,
                   const std::function<void(double)>& progress = {});
    /** @param discard  for each run, the number of frames at its start that do not count */
    Coverage computeCoverage(const Ensemble& ensemble, const std::string& metric, const std::vector<int>& discard = {},
                             const std::function<void(double)>& progress = {});

private:
    struct State;
    std::unique_ptr<State> state;
};

} // namespace BioEmuPlugin
