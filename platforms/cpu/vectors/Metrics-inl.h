// The analyzer's metrics, with a frame in each lane. VectorKernels.cpp includes this once for each instruction set.

HWY_INLINE Vectors<3> loadAtom(const float* columns, ptrdiff_t atom) {
    return {Load(d, columns + 3 * atom * N), Load(d, columns + (3 * atom + 1) * N),
            Load(d, columns + (3 * atom + 2) * N)};
}

template <int Count> HWY_INLINE Vectors<Count> getZeros() {
    Vectors<Count> zeros;
    for (Vector& zero : zeros)
        zero = Zero(d);
    return zeros;
}

/** The squared distance of a reference's atom from a frame's, once that is rotated and shifted. */
HWY_INLINE Vector getSquaredGap(const Vectors<3>& atom, const Vectors<9>& rotation, const Vectors<3>& shift,
                                const float* target) {
    Vector square = Zero(d);
    for (int axis = 0; axis < 3; axis++) {
        Vector gap = Sub(shift[axis], Set(d, target[axis]));
        for (int k = 0; k < 3; k++)
            gap = MulAdd(rotation[3 * axis + k], atom[k], gap);
        square = MulAdd(gap, gap, square);
    }
    return square;
}

HWY_INLINE Vector getTmTerm(Vector square, Vector scaleSquared) {
    return Div(scaleSquared, Add(scaleSquared, square));
}

/** Sums over the atoms that each lane has chosen. */
struct Selection {
    Vector count;
    Vectors<3> own, target;
    Vectors<9> products;

    // GCC 13 would compile an implicit constructor without the instruction set.
    HWY_INLINE Selection() : count(Zero(d)), own(getZeros<3>()), target(getZeros<3>()), products(getZeros<9>()) {}

    HWY_INLINE void add(Mask<Floats> isChosen, const Vectors<3>& atom, const float* reference) {
        count = Add(count, IfThenElseZero(isChosen, Set(d, 1)));
        for (int j = 0; j < 3; j++) {
            const Vector value = IfThenElseZero(isChosen, Set(d, reference[j]));
            own[j] = Add(own[j], IfThenElseZero(isChosen, atom[j]));
            target[j] = Add(target[j], value);
            for (int i = 0; i < 3; i++)
                products[3 * i + j] = MulAdd(atom[i], value, products[3 * i + j]);
        }
    }

    /** Where `isTaken`, replace a motion with the one that superposes the chosen atoms. */
    HWY_INLINE void superpose(Mask<Floats> isTaken, Vectors<9>& rotation, Vectors<3>& shift) const {
        const Vector inverse = Div(Set(d, 1), Max(count, Set(d, 1)));
        Vectors<9> centred;
        for (int i = 0; i < 9; i++)
            centred[i] = NegMulAdd(Mul(own[i / 3], inverse), target[i % 3], products[i]);
        const Vectors<9> best = findRotation(centred);
        for (int axis = 0; axis < 3; axis++) {
            Vector offset = target[axis];
            for (int k = 0; k < 3; k++) {
                offset = NegMulAdd(best[3 * axis + k], own[k], offset);
                rotation[3 * axis + k] = IfThenElse(isTaken, best[3 * axis + k], rotation[3 * axis + k]);
            }
            shift[axis] = IfThenElse(isTaken, Mul(offset, inverse), shift[axis]);
        }
    }
};

HWY_NOINLINE Vector searchTmScore(const ShapeTask& task, const float* shape, const float* reference) {
    const int count = static_cast<int>(task.fitAtoms.size());
    const Vector scaleSquared = Set(d, task.d0 * task.d0);
    Vector best = Zero(d);
    for (const auto [first, size] : TmSearch::getFragments(count)) {
        Selection fragment;
        for (int i = first; i < first + size; i++)
            fragment.add(FirstN(d, N), loadAtom(shape, i), reference + 3 * i);
        Vectors<9> rotation = getZeros<9>();
        Vectors<3> shift = getZeros<3>();
        fragment.superpose(FirstN(d, N), rotation, shift);
        Vector previous = Zero(d);
        for (int round = 0; round < TmSearch::MostRounds; round++) {
            Vector cutoff = Set(d, TmSearch::getCutoff(task.d0, round)), score = Zero(d);
            Selection near;
            auto hasEnough = FirstN(d, 0);
            for (int tries = 0; tries <= TmSearch::MostWidenings && !AllTrue(d, hasEnough); tries++) {
                const Vector limit = Mul(cutoff, cutoff);
                near = {};
                score = Zero(d);
                for (int i = 0; i < count; i++) {
                    const Vectors<3> atom = loadAtom(shape, i);
                    const Vector square = getSquaredGap(atom, rotation, shift, reference + 3 * i);
                    score = Add(score, getTmTerm(square, scaleSquared));
                    near.add(Lt(square, limit), atom, reference + 3 * i);
                }
                hasEnough = Ge(near.count, Set(d, TmSearch::LeastAtoms));
                cutoff = Add(cutoff, IfThenZeroElse(hasEnough, Set(d, TmSearch::Widening)));
            }
            best = Max(best, score);
            if (AllTrue(d, Eq(score, previous)))
                break;
            previous = round == 0 ? Zero(d) : score; // The next round's cutoff may yet change the atoms.
            near.superpose(hasEnough, rotation, shift);
        }
    }
    return Div(best, Set(d, task.length));
}

template <PairTask::Kind Kind>
HWY_NOINLINE Vector sumPairs(std::span<const PairTask::Pair> pairs, const float* columns) {
    using enum PairTask::Kind;
    Vector sum = Zero(d);
    for (const auto [first, second, distance] : pairs) {
        const Vectors<3> a = loadAtom(columns, first), b = loadAtom(columns, second);
        Vector square = Set(d, 1e-30F);
        for (int axis = 0; axis < 3; axis++)
            square = MulAdd(Sub(a[axis], b[axis]), Sub(a[axis], b[axis]), square);
        if constexpr (Kind == Lddt) {
            // The tolerances are powers of two apart, so the number that are missed is an exponent, from 0 to 4.
            constexpr float unit = 2 / PairTask::LeastTolerance;
            const Vector error =
                MulSub(addRoot<false>(square, Zero(d)), Set(d, unit / RootFactor<false>), Set(d, unit * distance));
            const auto exponent = ShiftRight<23>(BitCast(words, Min(Max(Abs(error), Set(d, 1)), Set(d, 16))));
            sum = Add(sum, ConvertTo(d, Sub(Set(RebindToSigned<Floats>(), 127 + 4),
                                            BitCast(RebindToSigned<Floats>(), exponent))));
        } else if constexpr (Kind == SoftContact) {
            constexpr float rate = PairTask::SoftSteepness * std::numbers::log2e_v<float>;
            const Vector excess = MulSub(Sqrt(square), Set(d, rate), Set(d, rate * PairTask::SoftSlack * distance));
            const Vector odds = exponentiate<false>(Neg(Abs(excess)));
            sum = Add(sum, Div(IfThenElse(Gt(excess, Zero(d)), odds, Set(d, 1)), Add(odds, Set(d, 1))));
        } else {
            const float ifContact = Kind == KeptContact || distance >= PairTask::ContactDistance ? 1 : 0;
            const auto isContact = Lt(square, Set(d, PairTask::ContactDistance * PairTask::ContactDistance));
            sum = Add(sum, IfThenElse(isContact, Set(d, ifContact), Set(d, 1 - ifContact)));
        }
    }
    return Kind == Lddt ? Mul(sum, Set(d, 0.25F)) : sum;
}

class Kernels : public EncoderOperations {
public:
    void gatherShape(const ShapeTask& task, const float* columns, float* shape) const override {
        // Relative to one atom at first, so that the sum loses nothing to a far origin.
        const Vectors<3> origin = loadAtom(columns, task.fitAtoms[0]);
        Vectors<3> centre = getZeros<3>(), squares = getZeros<3>();
        for (const int atom : task.fitAtoms)
            for (int axis = 0; axis < 3; axis++)
                centre[axis] = Add(centre[axis], Sub(loadAtom(columns, atom)[axis], origin[axis]));
        for (int axis = 0; axis < 3; axis++)
            centre[axis] = MulAdd(centre[axis], Set(d, 1 / static_cast<float>(task.fitAtoms.size())), origin[axis]);
        float* next = shape + N;
        for (const std::vector<int>* atoms : {&task.fitAtoms, &task.atoms}) {
            for (const int atom : *atoms) {
                for (int axis = 0; axis < 3; axis++, next += N) {
                    const Vector value = Sub(loadAtom(columns, atom)[axis], centre[axis]);
                    squares[axis] = MulAdd(value, value, squares[axis]);
                    Store(value, d, next);
                }
            }
        }
        Store(Add(Add(squares[0], squares[1]), squares[2]), d, shape);
    }

    void compareShape(const ShapeTask& task, const float* gathered, int index, float referenceSquares,
                      float* values) const override {
        using enum ShapeTask::Kind;
        const float *const shape = gathered + N, *const reference = task.getReference(index);
        if (task.kind == TmScore) {
            StoreU(searchTmScore(task, shape, reference), d, values);
            return;
        }
        const int numFitted = static_cast<int>(task.fitAtoms.size()), first = task.kind == Rmsd ? 0 : numFitted;
        const int end = numFitted + static_cast<int>(task.atoms.size());
        const Vector inverse = Set(d, 1 / static_cast<float>(end - first));
        Vectors<9> sums = getZeros<9>();
        for (int i = 0; i < numFitted; i++) {
            const Vectors<3> atom = loadAtom(shape, i);
#pragma GCC unroll 9
            for (int k = 0; k < 9; k++)
                sums[k] = MulAdd(atom[k / 3], Set(d, reference[3 * i + k % 3]), sums[k]);
        }
        if (task.kind == Rmsd) {
            // The eigenvalue alone gives the RMSD, unless that is so small a difference that float32 has lost it.
            const Vector total = Add(Load(d, gathered), Set(d, referenceSquares));
            const Vector rest = NegMulAdd(
                Set(d, 2), joinHalves(KeyMatrix(sums, false).getTop(), KeyMatrix(sums, true).getTop()), total);
            if (AllTrue(d, Gt(rest, Mul(total, Set(d, 0.002F))))) {
                StoreU(Sqrt(Mul(rest, inverse)), d, values);
                return;
            }
        }
        const Vectors<9> rotation = findRotation(sums);
        Vector sum = Zero(d);
        for (int i = first; i < end; i++) {
            const Vector square = getSquaredGap(loadAtom(shape, i), rotation, getZeros<3>(), reference + 3 * i);
            sum = Add(sum, task.kind == MeanDistance    ? Sqrt(square)
                           : task.kind == FittedTmScore ? getTmTerm(square, Set(d, task.d0 * task.d0))
                                                        : square);
        }
        StoreU(task.kind == FittedTmScore  ? Div(sum, Set(d, task.length))
               : task.kind == MeanDistance ? Mul(sum, inverse)
                                           : Sqrt(Mul(sum, inverse)),
               d, values);
    }

    void comparePairs(const PairTask& task, const float* columns, float* values) const override {
        using enum PairTask::Kind;
        constexpr std::array byKind = {sumPairs<Lddt>, sumPairs<ChangedContact>, sumPairs<KeptContact>,
                                       sumPairs<SoftContact>};
        constexpr size_t exactInFloat = 1 << 16;
        std::array<double, N> sums{};
        for (size_t first = 0; first < task.pairs.size(); first += exactInFloat) {
            const auto part = std::span(task.pairs).subspan(first, std::min(exactInFloat, task.pairs.size() - first));
            StoreU(byKind.at(static_cast<size_t>(task.kind))(part, columns), d, values);
            for (int lane = 0; lane < N; lane++)
                sums[lane] += values[lane];
        }
        for (int lane = 0; lane < N; lane++)
            values[lane] = static_cast<float>(task.scale * sums[lane]);
    }
};
