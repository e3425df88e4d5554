#include "packing/PackingModel.h"
#include "io/Files.h"
#include "runtime/Error.h"
#include "runtime/Resources.h"
#include "structure/AminoAcids.h"
#include <nlohmann/json.hpp>

namespace BioEmuPlugin {

namespace {

/** Call visit(name, matrix) for each part of a model. */
void forEachPart(auto& model, const auto& visit) {
    visit("inputWeights", model.inputWeights);
    visit("pairValues", model.pairValues);
    for (size_t type = 0; type < AminoAcids.size(); type++) {
        const std::string name(AminoAcids.at(type).name);
        visit(name + ".atoms", model.rotamers[type].atoms);
        visit(name + ".chis", model.rotamers[type].chis);
        visit(name + ".weights", model.rotamers[type].weights);
        visit(name + ".hiddenBias", model.rotamers[type].hiddenBias);
    }
}

} // namespace

Eigen::Matrix3f getResidueAxes(const Point& n, const Point& ca, const Point& c, bool isMirrored) {
    const Point toN = (n - ca).normalized(), toC = (c - ca).normalized();
    Eigen::Matrix3f axes;
    axes.col(0) = -(toN + toC).normalized();
    axes.col(1) = (toC - toN).normalized();
    axes.col(2) = axes.col(0).cross(axes.col(1));
    if (isMirrored)
        axes.col(2) *= -1;
    return axes;
}

const PackingModel& PackingModel::get() {
    static const PackingModel model = load(getLibraryDirectory().parent_path() / "share/openmm-bioemu/packer.json");
    return model;
}

PackingModel PackingModel::load(const std::filesystem::path& path) {
    const auto parts = nlohmann::json::parse(readFile(path, 1 << 24));
    PackingModel model;
    forEachPart(model, [&](const std::string& name, auto& matrix) {
        const nlohmann::json& part = parts.at(name);
        matrix.resize(part.at("rows").get<int>(), part.at("columns").get<int>());
        for (int i = 0; i < matrix.size(); i++)
            matrix(i) = part.at("values").at(i).get<float>();
    });
    return model;
}

void PackingModel::save(const std::filesystem::path& path) const {
    std::string text = R"({"source": "Fitted by tools/packer to X-ray structures of the Protein Data Bank, CC0 1.0")";
    forEachPart(*this, [&](const std::string& name, const auto& matrix) {
        text +=
            formatText(",\n\"{}\": {{\"rows\": {}, \"columns\": {}, \"values\": [", name, matrix.rows(), matrix.cols());
        for (int i = 0; i < matrix.size(); i++)
            text += formatText("{}{:.{}f}", i == 0 ? "" : ",", matrix(i), name.ends_with(".atoms") ? 4 : 3);
        text += "]}";
    });
    writeFileAtomically(path, {text, "}\n"});
}

} // namespace BioEmuPlugin
