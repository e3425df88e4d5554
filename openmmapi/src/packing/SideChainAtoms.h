#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace BioEmuPlugin {

/** The classes of atoms that the packing energy tells apart. The fitted table depends on their order. */
enum class AtomKind : uint8_t {
    BackboneH,
    BackboneN,
    BackboneO,
    Alpha,
    BackboneC,
    Beta,
    Chain,
    Methyl,
    NextToNitrogen,
    Aromatic,
    ImidazoleC,
    CarboxylC,
    AmideC,
    GuanidineC,
    CarboxylO,
    AmideO,
    Hydroxyl,
    Phenol,
    AmideN,
    GuanidineN,
    Amine,
    ImidazoleN,
    IndoleN,
    Thiol,
    Thioether
};
constexpr int NumAtomKinds = static_cast<int>(AtomKind::Thioether) + 1;

struct SideChainAtom {
    std::string_view name;
    /** The index of the atom that it hangs on. CB, which is first, hangs on CA. */
    int parent;
    AtomKind kind;
};

/** The heavy atoms of a side chain, in the PDB's order, for an index into AminoAcids. */
const std::vector<SideChainAtom>& getSideChainAtoms(int type);

} // namespace BioEmuPlugin
