#include "encoder/ParameterFile.h"
#include "io/Files.h"
#include "runtime/Error.h"
#include <openmm/OpenMMException.h>

namespace BioEmuPlugin {

template <class Action> auto ParameterFile::explainFailure(const Action& action) const {
    try {
        return action();
    } catch (const OpenMM::OpenMMException& error) {
        std::string reason = error.what();
        fail("Cannot read AlphaFold2's parameters from {}: {}{}", path, reason, reason.ends_with('.') ? "" : ".");
    }
}

ParameterFile::ParameterFile(std::string path)
    : path(std::move(path)), archive(explainFailure([&] { return ZipArchive::openFile(this->path); })) {}

std::string ParameterFile::getHash() const {
    return computeHash({archive.describeContents()});
}

Tensor ParameterFile::readNext(const std::string& name, const Shape& shape, int numBlocks) {
    return explainFailure([&] {
        if (!streams.contains(name)) {
            ZipMember member = archive.open("alphafold/alphafold_iteration/evoformer/" + name + ".npy");
            const NpyHeader header = readNpyHeader([&](size_t count) { return member.read(count); });
            Shape expected = shape;
            if (numBlocks > 0)
                expected.insert(expected.begin(), numBlocks);
            if (header.shape != expected || header.firstIsFastest)
                fail("{} has the shape ({}){}, not model 3's ({})", name, join(header.shape),
                     header.firstIsFastest ? " in Fortran order" : "", join(expected));
            streams.emplace(name, Stream{std::move(member), header.type});
        }
        Stream& stream = streams.at(name);
        const int64_t count = countElements(shape);
        Tensor part =
            gatherTensor(stream.member.read(count * getElementSize(stream.type)), stream.type, {count}, {1}, 0);
        part.shape = shape;
        checkTensor(part, shape, name);
        return part;
    });
}

} // namespace BioEmuPlugin
