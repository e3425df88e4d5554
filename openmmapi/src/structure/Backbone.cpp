#include "structure/Backbone.h"
#include "structure/AminoAcids.h"
#include "structure/FrameMath.h"
#include <Eigen/LU>
#include <Eigen/SVD>

using Eigen::Vector3f;

namespace BioEmuPlugin {

Backbone buildBackbone(const std::string& sequence, std::span<const Frame> frames) {
    constexpr float angstrom = 0.1, carbonylLength = 0.123;
    Backbone backbone{{}, {0}};
    for (const char code : sequence)
        backbone.starts.push_back(backbone.starts.back() + (code == 'G' ? 4 : 5));
    backbone.atoms.resize(3, backbone.starts.back());
    const int length = backbone.getNumResidues();
    for (int i = 0; i < length; i++) {
        const AminoAcid& type = AminoAcids.at(findAminoAcid(sequence[i]));
        const auto place = [&](int atom, const Vector3f& local) {
            backbone.atoms.col(backbone.starts[i] + atom) =
                view(frames[i].rotation) * (angstrom * local) + view(frames[i].position);
        };
        place(0, {type.n[0], type.n[1], 0});
        place(1, Vector3f::Zero());
        place(2, {type.c, 0, 0});
        if (type.code != 'G')
            place(3, view(type.cb));
    }
    // O lies in the peptide plane, opposite CA and the next N. The last residue's own N stands in for the next.
    for (int i = 0; i < length; i++) {
        const Vector3f second = i + 1 < length ? backbone.c(i) - backbone.n(i + 1) : backbone.n(i) - backbone.ca(i);
        const Vector3f direction = (backbone.c(i) - backbone.ca(i)).normalized() + second.normalized();
        backbone.atoms.col(backbone.starts[i + 1] - 1) = backbone.c(i) + carbonylLength * direction.normalized();
    }
    return backbone;
}

// Kabsch, Acta Cryst. A32, 922 (1976)
void superpose(Eigen::Matrix3Xf& atoms, const Eigen::Matrix3Xf& reference) {
    const Vector3f origin = atoms.rowwise().mean(), target = reference.rowwise().mean();
    Eigen::Matrix3d covariance = Eigen::Matrix3d::Zero();
    for (int i = 0; i < atoms.cols(); i++)
        covariance += (reference.col(i) - target).cast<double>() * (atoms.col(i) - origin).cast<double>().transpose();
    const Eigen::JacobiSVD<Eigen::Matrix3d, Eigen::ComputeFullU | Eigen::ComputeFullV> svd(covariance);
    const Eigen::Vector3d signs(1, 1, svd.matrixU().determinant() * svd.matrixV().determinant());
    const Eigen::Matrix3f rotation = (svd.matrixU() * signs.asDiagonal() * svd.matrixV().transpose()).cast<float>();
    for (int i = 0; i < atoms.cols(); i++)
        atoms.col(i) = rotation * (atoms.col(i) - origin) + target;
}

} // namespace BioEmuPlugin
