#pragma once

#include "bioemu/Tensor.h"
#include "bioemu/Topology.h"
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace BioEmuPlugin {

/** Where an Ensemble's coordinates come from. Implement it to read frames on demand. */
class FrameSource {
public:
    virtual ~FrameSource() = default;
    virtual int getNumFrames() const = 0;
    /** Write consecutive frames to `positions` as (count, atoms, 3), in nm. */
    virtual void read(int first, int count, std::span<float> positions) const = 0;
    /** Every frame, if they lie in memory in that layout and no coordinate exceeds 1e6 nm. */
    virtual const float* view() const { return nullptr; }
};

/** The ancestor and the bias energy of each frame. Either list may be empty. */
struct Steering {
    /**
     * Frames of one ancestor are not independent. For a steered frame it is the attempt whose starting noise the frame
     * descends from. For frames of MD that are out of time order it identifies the run.
     */
    std::vector<int> ancestors;
    /** The energies E that tilt the distribution by exp(-E/kT), in kJ/mol, and that temperature, in K. */
    std::vector<double> energies;
    double temperature = 300;
};

/**
 * The statistical dependence between frames, in a form that is invariant under selection and concatenation. An
 * Ensemble derives its runs and its ancestors from it. Each frame has an origin: a run of MD, or a set of samples.
 */
struct Dependence {
    /** For each origin, an ID that is unique across ensembles. */
    std::vector<std::string> ids;
    /** For each origin, "run", "independent", or "ancestors" for samples that can share an ancestor. */
    std::vector<std::string> kinds;
    /** For each origin, the time per step in ps, or NaN. */
    std::vector<double> timeSteps;
    /** For each frame, the index of its origin. */
    std::vector<int> origins;
    /** For each frame, its step in the run, the number of the sample, or its ancestor. */
    std::vector<int> indices;
};

/** Conformations of one molecule, with their weights and their origin. Copies share their frames. */
class Ensemble {
public:
    /** @param positions  an array of shape (frames, atoms, 3), in nm */
    Ensemble(const Topology& topology, Tensor positions);
    Ensemble(Topology topology, std::shared_ptr<const FrameSource> source);
    const Topology& getTopology() const;
    int getNumFrames() const;
    /** Consecutive frames as an array of shape (count, atoms, 3), in nm. */
    Tensor getPositions(int first, int count) const;
    /** Every frame as an array of shape (frames, atoms, 3), in nm. */
    Tensor getPositions() const;
    /** The frames from `first` on without a copy, or null if they are not in memory. */
    const float* viewPositions(int first) const;
    /**
     * The first frame of each run of MD, within which frames are in time order. Samples have none, except that each
     * sample concatenated with MD is a run of one frame.
     */
    const std::vector<int>& getRunStarts() const;
    /** For each run the time step in ps, or NaN. It is the time between frames, except where frames were removed. */
    const std::vector<double>& getTimeSteps() const;
    /** For each frame the number of time steps since the first frame of its run. Empty if there are no runs. */
    const std::vector<int>& getStepIndices() const;
    /** Declare mutually independent runs. If `starts` is unchanged, so are the step indices. */
    void setRuns(const std::vector<int>& starts, const std::vector<double>& steps);
    Dependence getDependence() const;
    void setDependence(const Dependence& dependence);
    /** Each frame's weight. They sum to 1, and are equal unless they were set. */
    std::vector<double> getWeights() const;
    /** Give each frame a weight of zero or more, on any scale. */
    void setWeights(const std::vector<double>& weights);
    /**
     * The ensemble's weight in a concatenation. It is the number of frames after setWeights(), and a selection has
     * its frames' share of it.
     */
    double getTotalWeight() const;
    void setTotalWeight(double totalWeight);
    /** Where each frame came from: the number of its attempt if it was generated, else its first index. */
    const std::vector<int>& getSourceIndices() const;
    void setSourceIndices(const std::vector<int>& indices);
    const Steering& getSteering() const;
    void setSteering(const Steering& steering);
    /**
     * How many independent frames of equal weight these are worth: 1 over the sum of the squared weights, with frames
     * of one ancestor counted as one. That errs on the low side. It knows nothing of the correlation within MD.
     */
    double getEffectiveSampleSize() const;
    /** The same frames with their weights times exp(E/kT). It holds only where the steering let samples go. */
    Ensemble removeBias() const;
    /** How the frames were made, as a JSON object. */
    const std::string& getProvenance() const;
    void setProvenance(const std::string& json);
    /**
     * The given frames in the given order, with their weights, source indices and dependence. No coordinates are
     * copied. Runs stay runs if their frames stay contiguous and in time order; otherwise each run becomes one
     * ancestor. If none of the frames has any weight, they get equal ones.
     */
    Ensemble select(const std::vector<int>& frames) const;
    /** These coordinates with the weights, source indices, dependence, bias and provenance of `other`. */
    Ensemble copyWithMetadata(const Ensemble& other) const;

private:
    friend Ensemble concatenateEnsembles(const std::vector<Ensemble>& ensembles);

    Topology topology;
    std::shared_ptr<const FrameSource> source;
    std::vector<int> sourceIndices;
    std::vector<double> weights;
    /** The factor from the sum of `weights` to the total weight. */
    double weightScale = 1;
    Dependence dependence;
    // These and the ancestors are derived from `dependence`.
    std::vector<int> runStarts, stepIndices;
    std::vector<double> timeSteps;
    Steering steering;
    std::string provenance = "{}";
};

/**
 * The frames of ensembles that have the same atoms, in order and without a copy. Runs, ancestors and bias energies are
 * preserved, and each ensemble contributes its total weight, so concatenating consecutive slices restores the
 * original. Source indices are preserved if they are distinct, and are otherwise renumbered from 0.
 */
Ensemble concatenateEnsembles(const std::vector<Ensemble>& ensembles);

} // namespace BioEmuPlugin
