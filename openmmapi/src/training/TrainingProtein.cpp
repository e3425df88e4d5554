#include "analysis/Chains.h"
#include "analysis/FrameBlocks.h"
#include "runtime/Error.h"
#include "structure/FrameMath.h"
#include "training/TrainingProteinData.h"
#include <Eigen/Geometry>
#include <numeric>

namespace BioEmuPlugin {

namespace {

// In nm: the longest that N-CA and CA-C may be, which is far beyond any bond's stretching.
constexpr float LongestBond = 0.3;

std::vector<std::array<int, 3>> findAtoms(const std::string& sequence, const Ensemble& ensemble, bool isRelative) {
    if (ensemble.getNumFrames() == 0)
        fail("The ensemble has no frames.");
    const ChainMatch match = matchChains(Topology::createBackbone(sequence), ensemble.getTopology(), "the sequence");
    std::vector<std::array<int, 3>> atoms(sequence.size(), {-1, -1, -1});
    for (const auto [residue, inEnsemble] : match.pairs) {
        const ProteinChain::Member& member = match.ensemble.residues[inEnsemble];
        if (const char code = match.ensemble.sequence[inEnsemble];
            !isRelative && code != sequence[residue] && code != 'X')
            fail("Residue {} of the sequence is {}, but {} in the structures; for a variant, list its mutations.",
                 residue + 1, sequence[residue], code);
        atoms[residue] = {member.find("N"), member.find("CA"), member.find("C")};
    }
    return atoms;
}

bool isComplete(const std::array<int, 3>& atoms) {
    return std::ranges::min(atoms) >= 0;
}

/** As in buildBackbone(), C is on the x axis, and N in the upper half of the xy plane. A distorted residue has none. */
std::optional<Frame> findFrame(const float* positions, const std::array<int, 3>& atoms) {
    const auto getAtom = [&](int which) { return Eigen::Vector3f(positions + 3 * atoms.at(which)); };
    const Eigen::Vector3f toN = getAtom(0) - getAtom(1), toC = getAtom(2) - getAtom(1), normal = toC.cross(toN);
    if (!(normal.norm() > 1e-4F && std::max(toN.norm(), toC.norm()) < LongestBond))
        return {};
    Frame frame{};
    view(frame.position) = getAtom(1);
    view(frame.rotation) << toC.normalized(), normal.cross(toC).normalized(), normal.normalized();
    return frame;
}

size_t choose(const std::vector<double>& summedWeights, double uniform) {
    return std::ranges::lower_bound(summedWeights, uniform * summedWeights.back()) - summedWeights.begin();
}

} // namespace

TrainingProtein::TrainingProtein(const Embedding& embedding)
    : data(std::make_shared<TrainingProteinData>(TrainingProteinData{embedding})) {}

int TrainingProtein::addStructures(const Ensemble& structures, double weight, bool isRelative) {
    if (!(weight > 0 && std::isfinite(weight)))
        fail("The weight of some structures must be above 0, not {}.", weight);
    TrainingProteinData::Structures added{structures, findAtoms(data->embedding.getSequence(), structures, isRelative),
                                          structures.getWeights()};
    const auto numMasked = static_cast<int>(std::ranges::count_if(added.atoms, std::not_fn(isComplete)));
    if (numMasked + 2 > std::ssize(added.atoms))
        fail("Training needs the atoms N, CA and C, which the structures lack.");
    forEachBlock(structures, [&](const FrameBlock& block) {
        for (int i = 0; i < block.count; i++)
            for (size_t residue = 0; residue < added.atoms.size() && added.summedWeights[block.first + i] > 0;
                 residue++)
                if (isComplete(added.atoms[residue]) && !findFrame(block.getFrame(i).data(), added.atoms[residue]))
                    fail("Residue {} of the sequence is distorted in frame {} (from 0).", residue + 1,
                         structures.getSourceIndices()[block.first + i]);
    });
    std::partial_sum(added.summedWeights.begin(), added.summedWeights.end(), added.summedWeights.begin());
    data->structures.push_back(std::move(added));
    data->summedWeights.push_back(weight + (data->summedWeights.empty() ? 0 : data->summedWeights.back()));
    return numMasked;
}

void TrainingProtein::setStability(const Ensemble& reference, double foldedShare, double threshold) {
    if (!(foldedShare >= 0 && foldedShare <= 1 && threshold > 0 && threshold < 1))
        fail("The folded share and the threshold of native contacts must lie between 0 and 1.");
    const std::vector<std::array<int, 3>> atoms = findAtoms(data->embedding.getSequence(), reference, true);
    const Tensor positions = reference.getPositions(0, 1);
    const auto getAlphaCarbon = [&](int residue) { return Eigen::Vector3f(&positions.values[3 * atoms[residue][1]]); };
    std::vector<PairTask::Pair> contacts;
    for (int i = 0; i < std::ssize(atoms); i++)
        for (int j = i + PairTask::SoftSeparation; j < std::ssize(atoms); j++)
            if (atoms[i][1] >= 0 && atoms[j][1] >= 0)
                if (const float distance = (getAlphaCarbon(i) - getAlphaCarbon(j)).norm();
                    distance < PairTask::SoftReach)
                    contacts.push_back({i, j, distance});
    if (contacts.empty())
        fail("The reference has no native contacts.");
    std::tie(data->contacts, data->foldedShare, data->threshold) = std::tie(contacts, foldedShare, threshold);
    data->references = {Ensemble(reference.getTopology(), positions)};
}

const TrainingProteinData& TrainingProtein::getData() const {
    return *data;
}

std::vector<std::optional<Frame>> TrainingProteinData::drawStructure(const RandomStream& stream) const {
    if (structures.empty())
        fail("The protein has no structures to train on.");
    const std::array<double, 4> uniforms = stream.getUniforms(0);
    const Structures& source = structures[choose(summedWeights, uniforms[0])];
    const int index = static_cast<int>(choose(source.summedWeights, uniforms[1]));
    const Tensor positions = source.ensemble.getPositions(index, 1);
    std::vector<std::optional<Frame>> frames(source.atoms.size());
    Eigen::Vector3d sum = Eigen::Vector3d::Zero();
    for (size_t residue = 0; residue < frames.size(); residue++) {
        std::optional<Frame>& frame = frames[residue];
        if (isComplete(source.atoms[residue]))
            frame = findFrame(positions.values.data(), source.atoms[residue]);
        if (frame)
            sum += view(frame->position).cast<double>();
    }
    const Eigen::Vector3f centre = (sum / std::ranges::count_if(source.atoms, isComplete)).cast<float>();
    for (std::optional<Frame>& frame : frames)
        if (frame)
            view(frame->position) -= centre;
    return frames;
}

} // namespace BioEmuPlugin
