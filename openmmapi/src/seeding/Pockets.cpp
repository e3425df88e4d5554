#include "seeding/Pockets.h"
#include "packing/Packer.h"
#include "runtime/Error.h"
#include <set>

namespace BioEmuPlugin {

namespace {

using Eigen::placeholders::all;

// In nm: how near heavy atoms are that touch, and that collide past repair; and how far a pocket may be from its pose.
constexpr float Contact = 0.5, Collision = 0.17, LargestRmsd = 0.3;
constexpr float Coordination = 0.3;

bool isBackbone(const std::string& name) {
    return name == "N" || name == "CA" || name == "C" || name == "O" || name == "OXT";
}

std::vector<int> listFrameAtoms(const ProteinChain& chain, const std::vector<int>& residues) {
    std::vector<int> atoms;
    for (const int residue : residues)
        for (const char* name : {"N", "CA", "C"})
            atoms.push_back(chain.residues[residue].find(name));
    return atoms;
}

Eigen::Affine3f fit(const Eigen::Matrix3Xf& from, const Eigen::Matrix3Xf& to, const std::vector<int>& atoms) {
    return Eigen::Affine3f(Eigen::umeyama(Eigen::Matrix3Xf(from(all, atoms)), Eigen::Matrix3Xf(to(all, atoms)), false));
}

} // namespace

std::vector<Pocket> findPockets(const Molecule& molecule, const ProteinChain& chain, int chainLength,
                                const Eigen::Matrix3Xf& pose) {
    const auto touches = [&](int first, int second) {
        return (pose.col(first) - pose.col(second)).squaredNorm() < Contact * Contact;
    };
    std::set<int> left;
    for (int atom = 0; atom < std::ssize(molecule.topology.atoms); atom++)
        if (molecule.getAtom(atom).residue >= chainLength)
            left.insert(atom);
    std::vector<Pocket> pockets;
    while (!left.empty()) {
        Pocket& pocket = pockets.emplace_back();
        std::vector<int>& atoms = pocket.ligandAtoms;
        atoms = {left.extract(left.begin()).value()};
        for (size_t i = 0; i < atoms.size(); i++)
            std::erase_if(left, [&](int other) { return touches(atoms[i], other) && atoms.emplace_back(other) >= 0; });
        pocket.label = molecule.topology.residues[molecule.getAtom(atoms[0]).residue].getLabel();
        for (int i = 0; i < std::ssize(chain.residues); i++) {
            bool isNear = false, holds = false;
            for (const auto& [name, own] : chain.residues[i].atoms) {
                for (const int atom : atoms) {
                    const Atom& other = molecule.getAtom(atom);
                    isNear = isNear || (other.isHeavy() && touches(atom, own));
                    holds = holds || (other.isHeavy() && !getObstacleKind(other.element) && !isBackbone(name) &&
                                      (pose.col(atom) - pose.col(own)).norm() < Coordination);
                }
            }
            if (isNear)
                pocket.residues.push_back(i);
            if (holds)
                pocket.holders.push_back(i);
        }
        if (pocket.residues.empty())
            fail("{} does not touch the protein in the given positions, so it has no pocket to be carried by.",
                 pocket.label);
    }
    return pockets;
}

Eigen::Matrix3Xf Pocket::carry(const Molecule& molecule, const ProteinChain& chain, const Eigen::Matrix3Xf& pose,
                               const Eigen::Matrix3Xf& positions) const {
    const std::vector<int> fitted = listFrameAtoms(chain, residues);
    const Eigen::Matrix3Xf moved = fit(pose, positions, fitted) * pose;
    const float rmsd = std::sqrt((moved(all, fitted) - positions(all, fitted)).colwise().squaredNorm().mean());
    if (rmsd > LargestRmsd)
        fail("the pocket of {} is not formed: its backbone is {:.2f} nm from the given one", label, rmsd);
    for (const ProteinChain::Member& residue : chain.residues) {
        for (const char* name : {"N", "CA", "C", "O"}) {
            for (const int atom : ligandAtoms) {
                const float distance = (moved.col(atom) - positions.col(residue.find(name))).norm();
                if (distance < Collision && getObstacleKind(molecule.getAtom(atom).element) &&
                    (pose.col(atom) - pose.col(residue.find(name))).norm() > Collision)
                    fail("the pocket of {} has collapsed: {} is {:.2f} nm from {}", label,
                         molecule.getLabel(residue.find(name)), distance, molecule.getLabel(atom));
            }
        }
    }
    return moved;
}

void Pocket::restoreHolders(const ProteinChain& chain, const Eigen::Matrix3Xf& pose,
                            Eigen::Matrix3Xf& positions) const {
    for (const int holder : holders) {
        const Eigen::Affine3f transform = fit(pose, positions, listFrameAtoms(chain, {holder}));
        for (const auto& [name, atom] : chain.residues[holder].atoms)
            if (!isBackbone(name))
                positions.col(atom) = transform * Point(pose.col(atom));
    }
}

} // namespace BioEmuPlugin
