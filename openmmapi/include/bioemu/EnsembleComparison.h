#pragma once

#include "bioemu/Ensemble.h"
#include <functional>

namespace BioEmuPlugin {

struct LandscapeError {
    /** In kJ/mol, after the best offset, over the reference's low bins that were sampled. NaN if none was. */
    double mae = 0, rmse = 0;
    /** The share of those bins that were sampled. */
    double coverage = 0;
};

/**
 * The free-energy surface of a reference over two coordinates of unit variance, by the BioEmu paper's conventions: a
 * million draws with noise of 0.25, in 50 x 50 bins, of which those within 4 kcal/mol of the minimum are low.
 */
class Landscape {
public:
    /** With fewer effective frames, a surface shows the smoothing noise and not the ensemble. */
    static constexpr int MinEffectiveFrames = 20;
    /** The number of independent frames that the two coordinates of an ensemble's `projection` are worth. */
    static double countEffectiveFrames(const Tensor& projection, const Ensemble& ensemble);

    /** @param projection  (frames, 2), with a weight for each frame, or with none if they are equal */
    Landscape(const Tensor& projection, const std::vector<double>& weights, double temperature = 300);
    /** The least and the greatest of the first coordinate, and then of the second. */
    const std::vector<double>& getExtent() const;
    /** (50, 50), in kJ/mol above the minimum, and infinite where nothing was drawn. */
    Tensor computeFreeEnergy(const Tensor& projection, const std::vector<double>& weights) const;
    LandscapeError compare(const Tensor& freeEnergy) const;
    /**
     * Project exp(-distance / decay) of pairs of atoms.
     *
     * @param matrix  (pairs, 2)
     */
    static Tensor projectContacts(const Ensemble& ensemble, const std::vector<int>& firstAtoms,
                                  const std::vector<int>& secondAtoms, double decay, const Tensor& matrix);

private:
    double thermalEnergy;
    std::vector<double> extent;
    Tensor reference;
};

struct Differences {
    LandscapeError landscape;
    /** In nm: the root mean square difference of the RMSF, and the Wasserstein distance of the radius of gyration. */
    double rmsf = 0, radius = 0;
    /** The mean difference in frequency, over the contacts that either has at least 5% of the time. */
    double contacts = 0;
    /** The mean share of a residue's time that is spent in another state. NaN if atoms are missing. */
    double secondaryStructure = 0;
};

/** Weighted averages over one ensemble, for the L residues that all share. */
struct EnsembleSummary {
    /** (L): CA fluctuation in nm, after superposition on the reference's mean; the shares of helix and of strand. */
    Tensor rmsf, helix, strand;
    /** (L, L): how often CA atoms three or more residues apart are within 0.8 nm. */
    Tensor contacts;
    /** (frames): the CA atoms' radius of gyration, in nm. */
    Tensor radii;
    /** (frames, 2) and (50, 50), as Landscape has them. Without hasFreeEnergy, every free energy is NaN. */
    Tensor projection, freeEnergy;
    /** Landscape::countEffectiveFrames(), and whether it reaches Landscape::MinEffectiveFrames. */
    double effectiveFrames = 0;
    bool hasFreeEnergy = false;
    /** From the reference; and between its own first and second half, which shows convergence. */
    Differences differences, betweenHalves;
    /**
     * The 95th percentile of each difference if the ensemble and the reference sample one distribution, at their
     * effective sizes. For landscape.coverage, where lower is more different, it is the 5th percentile.
     */
    Differences noiseFloor;
    /** Of one test over all measures. Like noiseFloor, it is NaN if there are too few effective frames for a test. */
    double pValue = 0;
    /** Whether pValue is at most 0.05. */
    bool isSignificant = false;
    /** The residues that differ, at a family-wise error rate of 5%, as indices into the reference's topology. */
    std::vector<int> significantResidues;
};

/** How some ensembles differ from a reference, which is usually MD. */
struct EnsembleComparison {
    /** The reference's residues that every ensemble has, as indices into its topology. */
    std::vector<int> residues;
    /** The reference, and then each ensemble. */
    std::vector<EnsembleSummary> summaries;
    /** Of the two coordinates: the shares of the variance for PCA, or the autocorrelations for TICA. */
    std::vector<double> eigenvalues;
    std::vector<double> extent;
    /** For each measure, the widest noise floor of any ensemble. */
    Differences noiseFloor;

    /**
     * The coordinates are fitted on the reference's distances among up to 32 evenly spaced CA atoms.
     *
     * @param lag       0 for PCA; else TICA's lag in frames, which never spans two runs
     * @param progress  called with the number of frames that have been read; the reference is read twice
     */
    static EnsembleComparison compute(const Ensemble& reference, const std::vector<Ensemble>& ensembles, int lag = 0,
                                      double temperature = 300, const std::function<void(double)>& progress = {});
};

} // namespace BioEmuPlugin
