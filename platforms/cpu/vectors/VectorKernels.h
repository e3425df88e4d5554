#pragma once

#include "analysis/MetricTasks.h"
#include "network/ForwardPass.h"
#include "network/HeadLayout.h"
#include "product/Rows.h"
#include "runtime/Random.h"
#include "structure/Frame.h"

namespace BioEmuPlugin {

/**
 * The pair terms of one head for one vector of queries and every key. Each lane is a query. The biases come first, a
 * vector for each key, and then the values, in the order in which attention reads them. If they are `fast`, two
 * bfloat16 values share each lane.
 */
struct PairTile {
    float* data;
    int length, headWidth;
    bool fast;

    /** The floats that a tile takes for each key and query. */
    static constexpr int getSizePerPair(int headWidth, bool fast) { return 1 + (fast ? headWidth / 2 : headWidth); }
};

/** One head's attention, from one vector of queries to all residues of one sample. */
struct AttentionTask {
    /** The head's projections for the sample's first residue. */
    Rows projections;
    int firstQuery;
    PairTile pairTerms;
    float distanceWeight;
    /** A row for each of the 12 numbers of a Frame, from the first query on. A whole vector has to be readable. */
    Rows frames;
    /** The head's results for the first query. */
    Rows results;
    /** Aligned room for getScratchVectors() vectors. */
    float* scratch;
    /** What later tasks will read, to be brought into the cache meanwhile: projections, and a share of a tile. */
    const float* nextProjections = nullptr;
    std::span<const float> nextPairTerms = {};

    static constexpr int getScratchVectors(int length, HeadLayout layout) {
        return length + layout.getProjectionSize() + layout.getResultSize();
    }
};

/** Dot-product attention within one sequence, with logits in base 2. Heads are 8 wide, or a multiple of 16. */
struct PlainAttentionTask {
    /** A row for each position, with the heads side by side. */
    Rows queries, keys, values, results;
    int length, numHeads, headWidth;
    /** Null, or aligned and indexed by head, vector of queries, key and lane. */
    const float* biases;
    bool fast;
    /** Aligned room for `length + headWidth + WidthMultiple` vectors. */
    float* scratch;
};

/** All the tuned work but matrix products, for one instruction set. Widths are multiples of WidthMultiple. */
class VectorKernels {
public:
    /** The kernels of the widest vectors that this CPU has, up to a limit. */
    static const VectorKernels& choose(int maxBits);
    virtual ~VectorKernels() = default;
    virtual const char* getName() const = 0;
    /** The number of floats in a vector. */
    virtual int getLanes() const = 0;

    /** Write a row to the first of `output`, in its precision. */
    virtual void store(const float* row, int width, const Rows& output) const = 0;
    /** The same, with zero mean and unit variance over the first `used` elements. The others have to be zero. */
    virtual void normalize(const float* row, int used, int width, const Rows& output) const = 0;
    virtual void add(const float* first, const float* second, int width, float* sum) const = 0;
    virtual void scaleAndShift(const float* row, const float* scale, const float* shift, int width,
                               float* output) const = 0;
    virtual void activate(float* row, int width, Activation activation) const = 0;
    virtual void dropOut(float* row, int width, const RandomStream& stream, float rate) const = 0;
    /** Move 16 x, 16 y and 16 z from a residue's axes to the global ones, in each row of `points`. */
    virtual void placePoints(const Rows& points, std::span<const Frame> frames) const = 0;

    /** Put one key's terms into a tile. Both inputs have a row for each lane, and `biases` a column for each head. */
    virtual void packPairTerms(const Rows& values, const Rows& biases, int key,
                               std::span<const PairTile> tiles) const = 0;
    virtual void attend(const AttentionTask& task) const = 0;
    virtual void attendPlainly(const PlainAttentionTask& task) const = 0;
    /** The size is that of the input, and may be any. */
    virtual void transposeRows(const Rows& input, size_t rows, size_t columns, const Rows& output) const = 0;

    // Here each lane is a frame. `columns` has an aligned vector for each coordinate, and `values` gets one.
    /** Write the sum of the squares, and then the task's atoms in its order, with the fitted ones centred. */
    virtual void gatherShape(const ShapeTask& task, const float* columns, float* shape) const = 0;
    virtual void compareShape(const ShapeTask& task, const float* shape, int reference, float referenceSquares,
                              float* values) const = 0;
    virtual void comparePairs(const PairTask& task, const float* columns, float* values) const = 0;
};

} // namespace BioEmuPlugin
