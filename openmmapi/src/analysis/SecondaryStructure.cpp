#include "analysis/SecondaryStructure.h"
#include <algorithm>
#include <span>

using Eigen::Vector3f;

namespace BioEmuPlugin {

namespace {

struct Bonds {
    std::vector<std::array<int, 2>> acceptors;
    bool has(int donor, int acceptor) const {
        return acceptors[donor][0] == acceptor || acceptors[donor][1] == acceptor;
    }
};

/** Consecutive bridges between two stretches, each from its lowest residue to its highest. */
struct Ladder {
    bool isParallel;
    int firstLow, firstHigh, secondLow, secondHigh;

    /** Take in a later ladder if at most one residue lies between them on one strand, and four on the other. */
    bool bridgeBulge(const Ladder& next) {
        const int step = next.firstLow - firstHigh;
        const int otherStep = isParallel ? next.secondLow - secondHigh : secondLow - next.secondHigh;
        const bool movesOn = isParallel ? next.secondLow > secondLow : next.secondLow < secondLow;
        if (next.isParallel != isParallel || step < 1 || step > 5 || !movesOn || otherStep > (step < 3 ? 5 : 2))
            return false;
        firstHigh = next.firstHigh;
        (isParallel ? secondHigh : secondLow) = isParallel ? next.secondHigh : next.secondLow;
        return true;
    }
};

std::vector<Ladder> findLadders(const Bonds& bonds, const std::string& states) {
    const int length = static_cast<int>(states.size());
    std::vector<Ladder> ladders;
    for (int i = 1; i + 4 < length; i++) {
        // Every kind of bridge has a bond from i or i + 1 to j or j - 1.
        std::array<int, 8> partners{};
        for (int k = 0; k < 8; k++)
            partners[k] = bonds.acceptors[i + k / 4][k / 2 % 2] + k % 2;
        std::ranges::sort(partners);
        for (const int j : std::span(partners.begin(), std::ranges::unique(partners).begin())) {
            if (j < i + 3 || j + 1 >= length || states[i] == '?' || states[j] == '?')
                continue;
            const bool isParallel =
                (bonds.has(i + 1, j) && bonds.has(j, i - 1)) || (bonds.has(j + 1, i) && bonds.has(i, j - 1));
            if (!isParallel && !(bonds.has(i, j) && bonds.has(j, i)) &&
                !(bonds.has(i + 1, j - 1) && bonds.has(j + 1, i - 1)))
                continue;
            const auto ladder = std::ranges::find_if(ladders, [&](const Ladder& open) {
                return open.isParallel == isParallel && open.firstHigh == i - 1 &&
                       (isParallel ? open.secondHigh == j - 1 : open.secondLow == j + 1);
            });
            if (ladder == ladders.end())
                ladders.push_back({isParallel, i, i, j, j});
            else
                *ladder = {isParallel, ladder->firstLow, i, std::min(ladder->secondLow, j),
                           std::max(ladder->secondHigh, j)};
        }
    }
    for (size_t first = 0; first < ladders.size(); first++)
        for (size_t next = first + 1; next < ladders.size(); next++)
            if (ladders[first].bridgeBulge(ladders[next]))
                ladders.erase(ladders.begin() + static_cast<ptrdiff_t>(next--));
    return ladders;
}

/** Two turns in a row make a helix, where it would replace only the given states. */
void markHelices(const Bonds& bonds, int pitch, char state, std::string_view replaces, std::string& states) {
    for (int i = 1; i + pitch < std::ssize(states); i++)
        if (bonds.has(i + pitch - 1, i - 1) && bonds.has(i + pitch, i) &&
            std::string_view(states).substr(i, pitch).find_first_not_of(replaces) == std::string_view::npos)
            states.replace(i, pitch, pitch, state);
}

} // namespace

SecondaryStructure::SecondaryStructure(const ProteinChain& chain) {
    for (size_t i = 0; i < chain.residues.size(); i++) {
        const ProteinChain::Member& residue = chain.residues[i];
        const int n = residue.find("N"), c = residue.find("C"), o = residue.find("O");
        residues.push_back({n, residue.find("CA"), c, o, std::min({n, c, o}) >= 0, chain.sequence[i] == 'P'});
    }
}

bool SecondaryStructure::isPossible() const {
    return 2 * std::ranges::count(residues, true, &Atoms::isComplete) > std::ssize(residues);
}

std::vector<std::array<int, 2>> SecondaryStructure::findBonds(const Eigen::Map<const Eigen::Matrix3Xf>& frame) const {
    constexpr float coupling = 2.7888, weakest = -0.5, strongest = -9.9, reach = 0.9; // kcal/mol and nm
    const int length = static_cast<int>(residues.size());
    Eigen::ArrayX3f centres(length, 3);
    for (int i = 0; i < length; i++)
        centres.row(i) = frame.col(residues[i].ca);
    std::vector<std::array<int, 2>> acceptors(length, {-1, -1});
    Eigen::ArrayXf squares(length);
    std::vector<int> near(length);
    for (int donor = 1; donor < length; donor++) {
        const Atoms &own = residues[donor], &before = residues[donor - 1];
        if (!own.isComplete || own.isProline || !before.isComplete)
            continue;
        squares = (centres.col(0) - centres(donor, 0)).square() + (centres.col(1) - centres(donor, 1)).square() +
                  (centres.col(2) - centres(donor, 2)).square();
        squares[donor] = squares[donor - 1] = reach;
        int count = 0;
        for (int other = 0; other < length; other++) { // With no branch, which would be mispredicted
            near[count] = other;
            count += squares[other] < reach * reach ? 1 : 0;
        }
        const Vector3f n = frame.col(own.n), h = n + 0.1F * (frame.col(before.c) - frame.col(before.o)).normalized();
        std::array<float, 2> best = {weakest, weakest};
        for (const int other : std::span(near).first(count)) {
            if (!residues[other].isComplete)
                continue;
            const Vector3f c = frame.col(residues[other].c), o = frame.col(residues[other].o);
            const Eigen::Array4f inverse = Eigen::Array4f((o - n).squaredNorm(), (c - h).squaredNorm(),
                                                          (o - h).squaredNorm(), (c - n).squaredNorm())
                                               .sqrt()
                                               .inverse();
            const float energy = std::max(strongest, coupling * (inverse[0] + inverse[1] - inverse[2] - inverse[3]));
            if (energy < best[0]) {
                best = {energy, best[0]};
                acceptors[donor] = {other, acceptors[donor][0]};
            } else if (energy < best[1]) {
                best[1] = energy;
                acceptors[donor][1] = other;
            }
        }
    }
    return acceptors;
}

std::string SecondaryStructure::assign(const Eigen::Map<const Eigen::Matrix3Xf>& frame) const {
    const Bonds bonds{findBonds(frame)};
    std::string states;
    for (const Atoms& residue : residues)
        states += residue.isComplete ? 'C' : '?';
    for (const Ladder& ladder : findLadders(bonds, states)) {
        std::fill(&states[ladder.firstLow], &states[ladder.firstHigh + 1], 'E');
        std::fill(&states[ladder.secondLow], &states[ladder.secondHigh + 1], 'E');
    }
    markHelices(bonds, 4, 'H', "?CEH", states);
    markHelices(bonds, 3, 'G', "?CG", states);
    markHelices(bonds, 5, 'H', "?CH", states);
    for (size_t i = 0; i < states.size(); i++)
        states[i] = !residues[i].isComplete ? '?' : states[i] == 'G' ? 'H' : states[i];
    return states;
}

} // namespace BioEmuPlugin
