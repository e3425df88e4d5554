#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

namespace BioEmuPlugin {

/** A metric of superposed atoms, for any number of references. Atoms are indices into a frame. */
struct ShapeTask {
    enum class Kind : uint8_t {
        /** On `fitAtoms` alone. */
        Rmsd,
        TmScore,
        /** Superposed on `fitAtoms`, and measured on `atoms`. */
        FittedRmsd,
        MeanDistance,
        FittedTmScore
    };
    Kind kind = Kind::Rmsd;
    std::vector<int> fitAtoms, atoms;
    int numReferences = 0;
    /** For each reference the positions of its fitted and then of its measured atoms, with the former centred. */
    std::vector<float> references;
    /** The TM-score's distance scale in nm, and its divisor. */
    float d0 = 0, length = 0;

    const float* getReference(size_t index) const { return &references[3 * index * (fitAtoms.size() + atoms.size())]; }
};

/**
 * The search of Zhang and Skolnick (Proteins 57, 702, 2004). It superposes a fragment, then again and again the atoms
 * that lie within a cutoff, and keeps the best score.
 */
struct TmSearch {
    static constexpr int MostRounds = 21, MostWidenings = 200, LeastAtoms = 3;
    /** In nm. The cutoff grows by this for as long as too few atoms are within it. */
    static constexpr float Widening = 0.05;

    static float getCutoff(float d0, int round) { return std::clamp(d0, 0.45F, 0.8F) + (round == 0 ? -0.1F : 0.1F); }

    /** Each as its first atom and its size. */
    static std::vector<std::array<int, 2>> getFragments(int count) {
        std::vector<std::array<int, 2>> fragments;
        for (int level = 0, size = count + 1; size > 4; level++) {
            size = level == 0 ? count : level == 5 ? 4 : std::max(4, size / 2);
            // Every start matters in a short chain, but in a long one neighbouring starts end alike.
            const int step = std::max(1, std::min(size / 8, size * count / 2000));
            for (int first = 0; first < count - size + step; first += step)
                fragments.push_back({std::min(first, count - size), size});
        }
        return fragments.empty() ? decltype(fragments){{0, count}} : fragments;
    }
};

/** A metric that sums a function of distances, for one reference. */
struct PairTask {
    enum class Kind : uint8_t {
        /** The share of the four tolerances within which the distance is kept. */
        Lddt,
        /** 1 if the pair is a contact in just one of the frame and the reference. */
        ChangedContact,
        KeptContact,
        SoftContact
    };
    struct Pair {
        int first, second;
        /** In the reference. */
        float distance;
    };
    /** In nm, or its inverse. The tolerances are the least, times 1, 2, 4 and 8. */
    static constexpr float LeastTolerance = 0.05, ContactDistance = 0.8, SoftSteepness = 50, SoftSlack = 1.2;
    /** Soft contacts are within this distance in the reference, and at least this many residues apart. */
    static constexpr float SoftReach = 1;
    static constexpr int SoftSeparation = 4;
    Kind kind = Kind::Lddt;
    std::vector<Pair> pairs;
    /** The factor from the sum to the metric. */
    double scale = 1;
};

/** Of the sigmoid from the share of soft contacts to foldedness. */
constexpr double FoldednessSteepness = 20;

} // namespace BioEmuPlugin
