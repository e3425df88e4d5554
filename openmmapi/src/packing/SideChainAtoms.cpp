#include "packing/SideChainAtoms.h"
#include "structure/AminoAcids.h"

namespace BioEmuPlugin {

const std::vector<SideChainAtom>& getSideChainAtoms(int type) {
    using enum AtomKind;
    constexpr SideChainAtom cb{"CB", -1, Beta};
    // clang-format off
    static const std::array<std::vector<SideChainAtom>, AminoAcids.size()> atoms = {{
        /* A */ {{"CB", -1, Methyl}},
        /* C */ {cb, {"SG", 0, Thiol}},
        /* D */ {cb, {"CG", 0, CarboxylC}, {"OD1", 1, CarboxylO}, {"OD2", 1, CarboxylO}},
        /* E */ {cb, {"CG", 0, Chain}, {"CD", 1, CarboxylC}, {"OE1", 2, CarboxylO}, {"OE2", 2, CarboxylO}},
        /* F */ {cb, {"CG", 0, Aromatic}, {"CD1", 1, Aromatic}, {"CD2", 1, Aromatic}, {"CE1", 2, Aromatic},
                 {"CE2", 3, Aromatic}, {"CZ", 4, Aromatic}},
        /* G */ {},
        /* H */ {cb, {"CG", 0, Aromatic}, {"ND1", 1, ImidazoleN}, {"CD2", 1, ImidazoleC}, {"CE1", 2, ImidazoleC},
                 {"NE2", 3, ImidazoleN}},
        /* I */ {cb, {"CG1", 0, Chain}, {"CG2", 0, Methyl}, {"CD1", 1, Methyl}},
        /* K */ {cb, {"CG", 0, Chain}, {"CD", 1, Chain}, {"CE", 2, NextToNitrogen}, {"NZ", 3, Amine}},
        /* L */ {cb, {"CG", 0, Chain}, {"CD1", 1, Methyl}, {"CD2", 1, Methyl}},
        /* M */ {cb, {"CG", 0, Chain}, {"SD", 1, Thioether}, {"CE", 2, Methyl}},
        /* N */ {cb, {"CG", 0, AmideC}, {"OD1", 1, AmideO}, {"ND2", 1, AmideN}},
        /* P */ {cb, {"CG", 0, Chain}, {"CD", 1, NextToNitrogen}},
        /* Q */ {cb, {"CG", 0, Chain}, {"CD", 1, AmideC}, {"OE1", 2, AmideO}, {"NE2", 2, AmideN}},
        /* R */ {cb, {"CG", 0, Chain}, {"CD", 1, NextToNitrogen}, {"NE", 2, GuanidineN}, {"CZ", 3, GuanidineC},
                 {"NH1", 4, GuanidineN}, {"NH2", 4, GuanidineN}},
        /* S */ {cb, {"OG", 0, Hydroxyl}},
        /* T */ {cb, {"OG1", 0, Hydroxyl}, {"CG2", 0, Methyl}},
        /* V */ {cb, {"CG1", 0, Methyl}, {"CG2", 0, Methyl}},
        /* W */ {cb, {"CG", 0, Aromatic}, {"CD1", 1, ImidazoleC}, {"CD2", 1, Aromatic}, {"NE1", 2, IndoleN},
                 {"CE2", 3, Aromatic}, {"CE3", 3, Aromatic}, {"CZ2", 5, Aromatic}, {"CZ3", 6, Aromatic},
                 {"CH2", 7, Aromatic}},
        /* Y */ {cb, {"CG", 0, Aromatic}, {"CD1", 1, Aromatic}, {"CD2", 1, Aromatic}, {"CE1", 2, Aromatic},
                 {"CE2", 3, Aromatic}, {"CZ", 4, Aromatic}, {"OH", 6, Phenol}},
    }};
    // clang-format on
    return atoms.at(type);
}

} // namespace BioEmuPlugin
