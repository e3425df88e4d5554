#include "bioemu/Embedding.h"
#include "bioemu/Model.h"
#include "bioemu/Sequence.h"
#include "io/Files.h"
#include "io/Npy.h"
#include "io/Tensors.h"
#include "runtime/Error.h"
#include <array>
#include <openmm/OpenMMException.h>

namespace fs = std::filesystem;

namespace BioEmuPlugin {

namespace {
std::string getCacheStem(const std::string& sequence, const std::string& folder) {
    return fs::path(folder) / computeHash({sequence});
}

/** A file with the naming scheme of the cache identifies its sequence, which must be `sequence`. */
void checkFileName(const fs::path& path, const std::string& sequence) {
    constexpr size_t HashLength = 64;
    const std::string name = path.filename();
    const bool hasHash = name.find_first_not_of("0123456789abcdef") == HashLength &&
                         (name.substr(HashLength) == "_single.npy" || name.substr(HashLength) == "_pair.npy");
    if (hasHash && !name.starts_with(computeHash({sequence})))
        fail("By its name, {} is the embedding of another sequence than {}.", path.string(), sequence);
}

bool containsTensor(const fs::path& path, const Tensor& tensor) {
    try {
        const Tensor stored = readNpy(path);
        return stored.shape == tensor.shape && stored.values == tensor.values;
    } catch (const OpenMM::OpenMMException&) {
        return false;
    }
}
} // namespace

struct Embedding::Data {
    std::string sequence, hash;
    Tensor single, pair;
};

Embedding::Embedding(const std::string& sequence, Tensor single, Tensor pair) {
    const std::string clean = parseSequence(sequence, true);
    const int64_t length = std::ssize(clean);
    checkTensor(single, {length, SingleWidth}, formatText("The single embedding of {} residues", length));
    checkTensor(pair, {length, length, PairWidth}, formatText("The pair embedding of {} residues", length));
    const std::string hash = computeHash({clean, asBytes(single.values), asBytes(pair.values)});
    data = std::make_shared<Data>(Data{clean, hash, std::move(single), std::move(pair)});
}

Embedding Embedding::load(const std::string& sequence, const std::string& singleFile, const std::string& pairFile) {
    for (const std::string& file : {singleFile, pairFile})
        checkFileName(file, parseSequence(sequence, true));
    Tensor single = readNpy(singleFile);
    Embedding embedding(sequence, std::move(single), readNpy(pairFile));
    embedding.singleFile = fs::absolute(singleFile);
    embedding.pairFile = fs::absolute(pairFile);
    return embedding;
}

Embedding Embedding::loadFromFolder(const std::string& sequence, const std::string& folder) {
    const std::string stem = getCacheStem(parseSequence(sequence, true), folder);
    if (!fs::exists(stem + "_single.npy"))
        fail("There is no embedding of this sequence in {} (it would be {}_single.npy and _pair.npy).", folder,
             fs::path(stem).filename().string());
    return load(sequence, stem + "_single.npy", stem + "_pair.npy");
}

std::vector<std::string> Embedding::getDemoSequences() {
    return {"GYDPETGTWG", "NLYIQWLKDGGPSSGRPPPS"};
}

Embedding Embedding::loadDemo(const std::string& sequence) {
    const std::string chignolin = getDemoSequences()[0], trpCage = getDemoSequences()[1],
                      clean = parseSequence(sequence);
    if (clean != chignolin && clean != trpCage)
        fail("The demo model knows only chignolin ({}) and Trp-cage ({}).", chignolin, trpCage);
    const std::string stem = Model::getFolder("demo") + (clean == chignolin ? "/chignolin" : "/trpcage");
    return load(clean, stem + "_single.npy", stem + "_pair.npy");
}

void Embedding::save(const std::string& folder) const {
    const std::string stem = fs::absolute(getCacheStem(getSequence(), folder));
    // A reader looks for the single array, so it comes last.
    const std::array files = {std::pair(stem + "_pair.npy", &getPair()), std::pair(stem + "_single.npy", &getSingle())};
    // The name depends on the sequence alone, so an existing file may be from another alignment or program.
    for (const auto& [path, tensor] : files)
        if (fs::exists(fs::symlink_status(path)) && !containsTensor(path, *tensor))
            fail("{} exists and differs from this embedding of the sequence. Delete its _single.npy and _pair.npy "
                 "files, or use another directory.",
                 path);
    for (const auto& [path, tensor] : files)
        if (!fs::exists(path))
            writeNpy(path, *tensor);
}

const std::string& Embedding::getSequence() const {
    return data->sequence;
}

int Embedding::getNumResidues() const {
    return static_cast<int>(data->sequence.size());
}

const Tensor& Embedding::getSingle() const {
    return data->single;
}

const Tensor& Embedding::getPair() const {
    return data->pair;
}

const std::string& Embedding::getHash() const {
    return data->hash;
}

const std::string& Embedding::getSingleFile() const {
    return singleFile;
}

const std::string& Embedding::getPairFile() const {
    return pairFile;
}

} // namespace BioEmuPlugin
