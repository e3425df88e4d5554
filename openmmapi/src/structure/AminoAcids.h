#pragma once

#include <array>
#include <string_view>

namespace BioEmuPlugin {

struct AminoAcid {
    char code;
    std::string_view name;
    /** Ideal positions in the residue's frame, in angstroms: CA is the origin, C on the x axis, N in the xy plane. */
    std::array<float, 2> n;
    float c;
    std::array<float, 3> cb;
};

/** In the order of their codes. The geometry is AlphaFold2's (Jumper et al., Nature 596, 583, 2021). */
inline constexpr std::array<AminoAcid, 20> AminoAcids = {{
    {'A', "ALA", {-0.525, 1.363}, 1.526, {-0.529, -0.774, -1.205}},
    {'C', "CYS", {-0.522, 1.362}, 1.524, {-0.519, -0.773, -1.212}},
    {'D', "ASP", {-0.525, 1.362}, 1.527, {-0.526, -0.778, -1.208}},
    {'E', "GLU", {-0.528, 1.361}, 1.526, {-0.526, -0.781, -1.207}},
    {'F', "PHE", {-0.518, 1.363}, 1.524, {-0.525, -0.776, -1.212}},
    {'G', "GLY", {-0.572, 1.337}, 1.517, {}},
    {'H', "HIS", {-0.527, 1.360}, 1.525, {-0.525, -0.778, -1.208}},
    {'I', "ILE", {-0.493, 1.373}, 1.527, {-0.536, -0.793, -1.213}},
    {'K', "LYS", {-0.526, 1.362}, 1.526, {-0.524, -0.778, -1.208}},
    {'L', "LEU", {-0.520, 1.363}, 1.525, {-0.522, -0.773, -1.214}},
    {'M', "MET", {-0.521, 1.364}, 1.525, {-0.523, -0.776, -1.210}},
    {'N', "ASN", {-0.536, 1.357}, 1.526, {-0.531, -0.787, -1.200}},
    {'P', "PRO", {-0.566, 1.351}, 1.527, {-0.546, -0.611, -1.293}},
    {'Q', "GLN", {-0.526, 1.361}, 1.526, {-0.525, -0.779, -1.207}},
    {'R', "ARG", {-0.524, 1.362}, 1.525, {-0.524, -0.778, -1.209}},
    {'S', "SER", {-0.529, 1.360}, 1.525, {-0.518, -0.777, -1.211}},
    {'T', "THR", {-0.517, 1.364}, 1.526, {-0.516, -0.793, -1.215}},
    {'V', "VAL", {-0.494, 1.373}, 1.527, {-0.533, -0.795, -1.213}},
    {'W', "TRP", {-0.521, 1.363}, 1.525, {-0.523, -0.776, -1.212}},
    {'Y', "TYR", {-0.522, 1.362}, 1.524, {-0.522, -0.776, -1.213}},
}};

/** The index of a one-letter code in AminoAcids, or -1. */
constexpr int findAminoAcid(char code) {
    for (int i = 0; i < std::ssize(AminoAcids); i++)
        if (AminoAcids[i].code == code)
            return i;
    return -1;
}

} // namespace BioEmuPlugin
