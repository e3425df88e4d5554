#include "KernelSources.h"
#include "analysis/MetricTasks.h"
#include "network/FusedNetwork.h"
#include "runtime/Error.h"
#include "runtime/Random.h"

namespace BioEmuPlugin {

namespace {

#include "KernelTexts.inc"

constexpr int MostLocalBytes = 48 * 1024;

std::string toCode(int value) {
    return std::to_string(value);
}

std::string toCode(uint32_t value) {
    return formatText("{}u", value);
}

std::string toCode(float value) {
    return formatText("{:e}f", value);
}

} // namespace

int NetworkShape::getThreadQueries() const {
    return FusedSizes(config).head.width == WidthMultiple ? 2 : 1;
}

int NetworkShape::getLocalVectors() const {
    return std::min(localBytes, MostLocalBytes) / 16;
}

int NetworkShape::getCellVectors() const {
    return 1 + FusedSizes(config).head.width / (hasPackedPairValues ? 2 : 1);
}

int NetworkShape::getRecordVectors() const {
    return FusedSizes(config).head.width / 2 + 9;
}

KernelSource getNetworkSource(const NetworkShape& shape) {
    const FusedSizes sizes(shape.config);
    KernelSource source{std::string(dialect) + operands + rows + pairTerms + attention,
                        {{"GROUP_SIZE", toCode(GroupSize)},
                         {"ROW_THREADS", toCode(RowThreads)},
                         {"USED_WIDTH", toCode(shape.config.width)},
                         {"STATE_WIDTH", toCode(sizes.state)},
                         {"PAIR_WIDTH", toCode(sizes.pair)},
                         {"PAIR_TERMS_WIDTH", toCode(sizes.pairTerms)},
                         {"HEAD_WIDTH", toCode(sizes.head.width)},
                         {"NUM_HEADS", toCode(shape.config.numHeads)},
                         {"NUM_LABELS", toCode(NumResidueLabels)},
                         {"NORMALIZED_MEAN", toCode(NormalizedMean)},
                         {"NORM_EPSILON", toCode(NetworkConfig::NormEpsilon)},
                         {"PHILOX_ROUNDS", toCode(Philox::Rounds)},
                         {"PHILOX_MULTIPLIER_0", toCode(Philox::Multipliers[0])},
                         {"PHILOX_MULTIPLIER_1", toCode(Philox::Multipliers[1])},
                         {"PHILOX_STEP_0", toCode(Philox::KeySteps[0])},
                         {"PHILOX_STEP_1", toCode(Philox::KeySteps[1])},
                         {"ATTENTION_GROUP_SIZE", toCode(AttentionGroupSize)},
                         {"THREAD_QUERIES", toCode(shape.getThreadQueries())},
                         {"STEP_KEYS", toCode(shape.getStepKeys())},
                         {"LOCAL_VECTORS", toCode(shape.getLocalVectors())},
                         {"CELL_VECTORS", toCode(shape.getCellVectors())},
                         {"RECORD_VECTORS", toCode(shape.getRecordVectors())}}};
    if (shape.hasHalfOperands)
        source.defines["HALF_OPERANDS"] = "1";
    if (shape.hasPackedPairValues)
        source.defines["PACKED_PAIR_VALUES"] = "1";
    return source;
}

KernelSource getMetricsSource() {
    using enum PairTask::Kind;
    return {std::string(dialect) + metrics,
            {{"GROUP_SIZE", toCode(GroupSize)},
             {"LDDT", toCode(static_cast<int>(Lddt))},
             {"CHANGED_CONTACT", toCode(static_cast<int>(ChangedContact))},
             {"SOFT_CONTACT", toCode(static_cast<int>(SoftContact))},
             {"LEAST_TOLERANCE", toCode(PairTask::LeastTolerance)},
             {"CONTACT_DISTANCE", toCode(PairTask::ContactDistance)},
             {"SOFT_STEEPNESS", toCode(PairTask::SoftSteepness)},
             {"SOFT_SLACK", toCode(PairTask::SoftSlack)}}};
}

} // namespace BioEmuPlugin
