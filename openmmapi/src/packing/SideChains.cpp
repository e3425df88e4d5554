#include "bioemu/SideChains.h"
#include "analysis/Chains.h"
#include "analysis/FrameBlocks.h"
#include "packing/Packer.h"
#include "runtime/Error.h"
#include "runtime/KernelHost.h"
#include "runtime/Workers.h"
#include <set>

namespace BioEmuPlugin {

Ensemble addSideChains(const Ensemble& ensemble, const IndexPairs& disulfides, int threads,
                       const std::function<void(double)>& progress) {
    if (threads < 0 || threads > MaxThreads)
        fail("The number of threads must be from 0 to {}, not {}.", MaxThreads, threads);
    const Packer packer(ensemble.getTopology(), disulfides);
    const int64_t numFrames = ensemble.getNumFrames(), numAtoms = std::ssize(packer.getTopology().atoms);
    Tensor positions{{numFrames, numAtoms, 3}, std::vector<float>(numFrames * numAtoms * 3)};
    Workers workers(std::clamp<int>(numFrames, 1, threads > 0 ? threads : getDefaultThreads()));
    forEachBlock(ensemble, [&](const FrameBlock& block) {
        for (int i = 0; i < block.count; i++)
            if (const std::string reason = packer.findOpenDisulfide(block.getFrame(i)); !reason.empty())
                fail("In frame {} (from 0) {}. findBondableFrames() lists those that can.", block.first + i, reason);
        workers.parallelFor(block.count, [&](int i, int worker) {
            Eigen::Map<Eigen::Matrix3Xf>(&positions.values[3 * numAtoms * (block.first + i)], 3, numAtoms) =
                packer.pack(block.getFrame(i));
            if (progress && worker == 0)
                progress(block.first + i + 1);
        });
    });
    return Ensemble(packer.getTopology(), std::move(positions)).copyWithMetadata(ensemble);
}

IndexPairs findDisulfides(const Ensemble& ensemble) {
    constexpr int mostFrames = 100;
    std::vector<ProteinChain::Member> cysteines;
    for (const ProteinChain& chain : findChains(ensemble.getTopology()))
        for (size_t i = 0; i < chain.residues.size(); i++)
            if (chain.sequence[i] == 'C' && chain.residues[i].find("N") >= 0 && chain.residues[i].find("C") >= 0)
                cysteines.push_back(chain.residues[i]);
    if (cysteines.size() < 2 || ensemble.getNumFrames() == 0)
        return {};
    std::vector<Tensor> frames;
    for (int i = 0; i < ensemble.getNumFrames(); i += 1 + ensemble.getNumFrames() / mostFrames)
        frames.push_back(ensemble.getPositions(i, 1));
    std::set<std::tuple<float, int, int>> candidates;
    for (auto first = cysteines.begin(); first != cysteines.end(); ++first) {
        for (auto second = first + 1; second != cysteines.end(); ++second) {
            const bool hasSulfur = first->find("SG") >= 0 && second->find("SG") >= 0;
            const auto locate = [&](const Tensor& frame, const ProteinChain::Member& residue) {
                const auto at = [&](const char* name) { return Point(&frame.values[3 * residue.find(name)]); };
                return hasSulfur ? at("SG") : findCysteineBeta(at("N"), at("CA"), at("C"));
            };
            std::vector<float> distances;
            distances.reserve(frames.size());
            for (const Tensor& frame : frames) {
                // Overflow can give NaN, which cannot be sorted.
                const float distance = (locate(frame, *first) - locate(frame, *second)).norm();
                distances.push_back(std::isnan(distance) ? INFINITY : distance);
            }
            std::ranges::sort(distances);
            if (const float median = distances[distances.size() / 2]; median < (hasSulfur ? 0.25F : 0.48F))
                candidates.emplace(median, first->index, second->index);
        }
    }
    IndexPairs disulfides;
    std::set<int> taken;
    for (const auto& [distance, first, second] : candidates) {
        if (!taken.contains(first) && !taken.contains(second)) {
            disulfides.emplace_back(first, second);
            taken.insert({first, second});
        }
    }
    std::ranges::sort(disulfides);
    return disulfides;
}

std::vector<int> findBondableFrames(const Ensemble& ensemble, const IndexPairs& disulfides) {
    const Packer packer(ensemble.getTopology(), disulfides);
    std::vector<int> frames;
    forEachBlock(ensemble, [&](const FrameBlock& block) {
        for (int i = 0; i < block.count; i++)
            if (packer.findOpenDisulfide(block.getFrame(i)).empty())
                frames.push_back(block.first + i);
    });
    return frames;
}

} // namespace BioEmuPlugin
