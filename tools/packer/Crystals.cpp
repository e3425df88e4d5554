#include "Crystals.h"
#include "io/Files.h"
#include "runtime/Error.h"
#include "structure/AminoAcids.h"
#include <map>
#include <sstream>

namespace BioEmuPlugin {

namespace {

constexpr size_t SizeLimit = 1 << 24;

/** The files are clean: one chain of standard residues, each with its backbone, and no alternate locations. */
Crystal readCrystal(const std::filesystem::path& path) {
    std::vector<std::pair<std::string, std::map<std::string, Point, std::less<>>>> records;
    std::istringstream lines(readMaybeGzipped(path, SizeLimit));
    for (std::string line; std::getline(lines, line);) {
        if (!line.starts_with("ATOM"))
            continue;
        if (records.empty() || records.back().first != line.substr(17, 10))
            records.push_back({line.substr(17, 10), {}});
        std::string name;
        std::istringstream(line.substr(12, 4)) >> name;
        for (int axis = 0; axis < 3; axis++)
            records.back().second[name][axis] = std::stof(line.substr(30 + 8 * axis, 8)) / 10;
    }
    Crystal crystal;
    for (const auto& [label, atoms] : records) {
        const auto type =
            static_cast<int>(std::ranges::find(AminoAcids, label.substr(0, 3), &AminoAcid::name) - AminoAcids.begin());
        PackingResidue residue{type, atoms.at("N"), atoms.at("CA"), atoms.at("C"), atoms.at("O")};
        for (size_t j = 0; j < records.size() && atoms.contains("SG"); j++)
            if (const auto& other = records[j].second; &other != &atoms && other.contains("SG"))
                residue.partner = (other.at("SG") - atoms.at("SG")).norm() < 0.25 ? j : residue.partner;
        const std::vector<SideChainAtom>& wanted = getSideChainAtoms(type);
        Eigen::Matrix3Xf local(3, wanted.size());
        for (int i = 0; i < local.cols(); i++) {
            if (const auto atom = atoms.find(wanted[i].name); atom != atoms.end())
                local.col(i) =
                    getResidueAxes(residue.n, residue.ca, residue.c).transpose() * (atom->second - residue.ca);
            else
                local.resize(3, 0);
        }
        crystal.residues.push_back(residue);
        crystal.sideChains.push_back(local);
    }
    return crystal;
}

std::vector<std::string> splitCells(const std::string& line) {
    std::vector<std::string> cells;
    std::istringstream stream(line);
    for (std::string cell; std::getline(stream, cell, ',');)
        cells.push_back(cell);
    return cells;
}

} // namespace

std::vector<Crystal> readFittingChains(const std::filesystem::path& folder) {
    std::istringstream lines(readFile(folder / "index.csv", SizeLimit));
    std::string line;
    std::getline(lines, line);
    const std::vector<std::string> header = splitCells(line);
    const auto heldOut = std::ranges::find(header, "in_db379") - header.begin();
    std::vector<Crystal> crystals;
    while (std::getline(lines, line))
        if (const std::vector<std::string> cells = splitCells(line); cells.at(heldOut) == "0")
            crystals.push_back(readCrystal(folder / cells[0]));
    return crystals;
}

} // namespace BioEmuPlugin
