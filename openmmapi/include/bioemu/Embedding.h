#pragma once

#include "bioemu/Tensor.h"
#include <memory>
#include <string>

namespace BioEmuPlugin {

/**
 * A sequence with the single and pair representations on which the model is conditioned. Its values never change,
 * and copies share them.
 */
class Embedding {
public:
    static constexpr int SingleWidth = 384;
    static constexpr int PairWidth = 128;
    /**
     * @param sequence  L residues, as parseSequence() takes them, X included
     * @param single    an array of shape (L, 384)
     * @param pair      an array of shape (L, L, 128)
     */
    Embedding(const std::string& sequence, Tensor single, Tensor pair);
    /** Read the two arrays from NumPy's .npy files. A file that is named after another sequence is an error. */
    static Embedding load(const std::string& sequence, const std::string& singleFile, const std::string& pairFile);
    /** Read the sequence's files from a folder with the layout of the bioemu package's embedding cache. */
    static Embedding loadFromFolder(const std::string& sequence, const std::string& folder);
    /** The demo model's own embedding of chignolin or Trp-cage. Any other sequence is an error. */
    static Embedding loadDemo(const std::string& sequence);
    static std::vector<std::string> getDemoSequences();
    /** Add this embedding to a folder, so that loadFromFolder() finds it. It never replaces a file. */
    void save(const std::string& folder) const;
    const std::string& getSequence() const;
    int getNumResidues() const;
    const Tensor& getSingle() const;
    const Tensor& getPair() const;
    /** A SHA-256 digest of the sequence and the values. */
    const std::string& getHash() const;
    /** The absolute paths that the arrays were read from, or "" if they were given in memory. */
    const std::string& getSingleFile() const;
    const std::string& getPairFile() const;
    /** Where the values came from, as a JSON object. A SamplingRun copies it into its own provenance. */
    const std::string& getProvenance() const { return provenance; }
    void setProvenance(std::string json) { provenance = std::move(json); }

private:
    struct Data;
    std::shared_ptr<const Data> data;
    std::string singleFile, pairFile, provenance = "{}";
};

} // namespace BioEmuPlugin
