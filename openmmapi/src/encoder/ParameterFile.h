#pragma once

#include "io/Npy.h"
#include "io/ZipArchive.h"
#include <map>

namespace BioEmuPlugin {

/**
 * DeepMind's .npz of parameters. An array of a stack holds every block's values, and is read a block at a time, so
 * that only one block is ever in memory.
 */
class ParameterFile {
public:
    explicit ParameterFile(std::string path);
    std::string getHash() const;
    /**
     * Read an array, or the next part of one.
     *
     * @param name       what follows the Evoformer's own scope
     * @param numBlocks  the size of the array's first axis, which `shape` leaves out, or 0 if it has no such axis
     */
    Tensor readNext(const std::string& name, const Shape& shape, int numBlocks = 0);

private:
    struct Stream {
        ZipMember member;
        FloatType type;
    };
    template <class Action> auto explainFailure(const Action& action) const;
    std::string path;
    ZipArchive archive;
    std::map<std::string, Stream> streams;
};

} // namespace BioEmuPlugin
