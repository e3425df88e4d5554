#include "bioemu/Structures.h"
#include "structure/Text.h"
#include <algorithm>
#include <map>
#include <sstream>

namespace BioEmuPlugin {

namespace {

// Each code's standard name; its protonation states in Amber, CHARMM and GROMOS; and modified forms from the PDB's
// Chemical Component Dictionary. D-amino acids are left out, since the model knows only the other hand.
constexpr const char* Names = R"(
    A ALA AIB AYA
    C CYS CYX CYM CYN CYS1 CYS2 CYSH CYH CAF CAS CME CSD CSO CSS CSX OCS SCH SMC SNC YCM
    D ASP ASH ASPH ASPP AS4 BFD BHD PHD
    E GLU GLH GLUH GLUP GL4 CGU
    F PHE PHI PFF
    G GLY SAR
    H HIS HID HIE HIP HIN HSD HSE HSP HISA HISB HISD HISE HISH HIS1 HIC MHS NEP
    I ILE
    K LYS LYN LYP LSN LYSH LYSN ALY KCX LLP LYZ M3L MLY MLZ
    L LEU MLE NLE
    M MET MSE CXM FME MHO OMT SME
    N ASN ASN1 NLN MEN
    P PRO HYP
    Q GLN PCA
    R ARG ARN ARGN AGM CIR
    S SER OLS SEP S1P SAC
    T THR OLT TPO T1P
    V VAL MVA
    W TRP TRO TRQ
    Y TYR TYM PTR Y1P IYR NIY TPQ TYI TYS
)";

} // namespace

std::string getResidueCode(const std::string& name) {
    static const auto codes = [] {
        std::map<std::string, std::string> table;
        std::istringstream words(Names);
        for (std::string word, code; words >> word;)
            (word.size() == 1 ? code : table[word]) = word.size() == 1 ? word : code;
        return table;
    }();
    std::string key = name;
    std::ranges::transform(key, key.begin(), toUpper);
    if (!codes.contains(key) && key.size() == 4 && (key[0] == 'N' || key[0] == 'C')) // Amber's termini
        key.erase(0, 1);
    return codes.contains(key) ? codes.at(key) : "";
}

} // namespace BioEmuPlugin
