#pragma once

#include "bioemu/Topology.h"
#include "packing/PackingGraph.h"
#include <optional>

namespace BioEmuPlugin {

using FrameView = Eigen::Ref<const Eigen::Matrix3Xf>;

/** The kind that stands for an element outside an amino acid, or none for those that side chains need not avoid. */
std::optional<AtomKind> getObstacleKind(const std::string& element);

/** Where a cysteine's CB is, whatever its rotamer. */
Point findCysteineBeta(const Point& n, const Point& ca, const Point& c, bool isMirrored = false);

/** Builds the heavy atoms for the frames of one topology, as addSideChains() describes. Threads may share it. */
class Packer {
public:
    /** May bias the residues' rotamers, and add obstacles. */
    using Adjustment = std::function<void(std::span<PackingResidue>, std::vector<Site>&)>;

    Packer(const Topology& source, const IndexPairs& disulfides);
    const Topology& getTopology() const { return topology; }
    /** Why a frame cannot form one of the disulfides, or "". */
    std::string findOpenDisulfide(const FrameView& frame) const;
    Eigen::Matrix3Xf pack(const FrameView& frame, const Adjustment& adjust = {}) const;

private:
    struct Member {
        int type, residue;
        /** N, CA, C and O in the source, which may lack O. */
        std::array<int, 4> backbone;
        /** Its N in the result. */
        int start;
        bool isLast;
        /** The atoms in the source that define the chirality of CA and of CB, or -1 for those that it lacks. */
        std::array<int, 4> alphaCenter, betaCenter;
        int partner = -1;
    };
    PackingResidue locate(const FrameView& frame, size_t index) const;

    const PackingModel& model = PackingModel::get();
    PairEnergy energy{model.pairValues};
    Topology topology;
    std::vector<Member> members;
    /** The atoms that are copied, in the source and in the result. */
    IndexPairs kept;
};

} // namespace BioEmuPlugin
