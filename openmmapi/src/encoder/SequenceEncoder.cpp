#include "bioemu/SequenceEncoder.h"
#include "bioemu/Runtime.h"
#include "encoder/EvoformerCall.h"
#include "io/Files.h"
#include "runtime/Error.h"
#include "runtime/KernelHost.h"
#include "runtime/PlatformChoice.h"
#include <Eigen/Core>
#include <nlohmann/json.hpp>

namespace BioEmuPlugin {

namespace {

// Relative to the variation of each representation between residues.
constexpr double EncoderTolerance = 0.05;
// The probe is so small that reading the parameters takes most of its time.
constexpr int64_t ProbeColumnCount = 20, ProbeRowCount = 16;

/** The first rows and the central columns of an array of shape (rows, columns, width) or (columns, width). */
Tensor cropFeatures(const Tensor& features) {
    Tensor crop{features.shape, {}};
    const int64_t width = crop.shape.back(), length = crop.shape.end()[-2];
    const int64_t columnCount = crop.shape.end()[-2] = std::min(length, ProbeColumnCount);
    const int64_t rowCount = crop.shape.size() == 3 ? crop.shape[0] = std::min(crop.shape[0], ProbeRowCount) : 1;
    for (int64_t row = 0; row < rowCount; row++) {
        const int64_t firstCell = row * length + (length - columnCount) / 2;
        crop.values.append_range(std::span(features.values).subspan(firstCell * width, columnCount * width));
    }
    return crop;
}

/** The mean of a channel is large and the same for every residue, so it does not count as signal. */
double computeError(const Tensor& actual, const Tensor& expected) {
    const auto toMatrix = [](const Tensor& tensor) -> Eigen::MatrixXd {
        const int64_t width = tensor.shape.back();
        return Eigen::MatrixXf::Map(tensor.values.data(), width, std::ssize(tensor.values) / width).cast<double>();
    };
    const Eigen::MatrixXd values = toMatrix(expected);
    const Eigen::VectorXd means = values.rowwise().mean();
    const double signal = values.cols() > 1 ? (values.colwise() - means).squaredNorm() : values.squaredNorm();
    return computeRelativeError((toMatrix(actual) - values).squaredNorm(), signal);
}

template <class Function> Function* findFunction(const char* name) {
    return reinterpret_cast<Function*>(findTorchFunction(name));
}

} // namespace

SequenceEncoder::SequenceEncoder(const std::string& parameters, const std::string& precision, std::string device,
                                 int threads)
    : parameters(std::filesystem::absolute(parameters)), parametersHash(ParameterFile(parameters).getHash()),
      device(std::move(device)), fast(isFastPrecision(precision)), threads(threads) {
    if (threads < 0 || threads > MaxThreads)
        fail("The number of threads must be from 1 to {}, not {}.", MaxThreads, threads);
}

const std::string& SequenceEncoder::getParametersHash() const {
    return parametersHash;
}

Embedding SequenceEncoder::encode(const Alignment& alignment, uint64_t seed, double maskFraction,
                                  const std::function<void(double)>& progress) const {
    const auto runNetwork = [&](const Candidate& candidate, AlignmentFeatures features,
                                const std::function<void(double)>& callback) {
        EvoformerCall call{ParameterFile(parameters),
                           std::move(features),
                           candidate.platform,
                           candidate.isFast,
                           threads > 0 ? threads : getDefaultThreads(),
                           callback};
        if (call.parameters.getHash() != parametersHash)
            fail("{} has changed since this SequenceEncoder was created.", parameters);
        findFunction<decltype(runEvoformer)>("runEvoformer")(call);
        return std::pair(std::move(call.single), std::move(call.pair));
    };
    // The network frees these as it goes, so a second candidate computes them again.
    std::optional<AlignmentFeatures> features = computeFeatures(alignment, seed, maskFraction);
    const AlignmentFeatures probe{
        cropFeatures(features->target), cropFeatures(features->clustered), cropFeatures(features->extra), {}};
    std::optional<std::pair<Tensor, Tensor>> expected;
    const Candidate baseline{"cpu"};
    const auto measureErrors = [&](const Candidate& candidate) -> Errors {
        if (!expected)
            expected = runNetwork(baseline, probe, {});
        const auto [single, pair] = runNetwork(candidate, probe, {});
        return {{"the single representation", computeError(single, expected->first)},
                {"the pair representation", computeError(pair, expected->second)}};
    };

    std::optional<Embedding> embedding;
    const auto encodeAll = [&](const Candidate& candidate) {
        std::optional<AlignmentFeatures> input = std::exchange(features, {});
        auto [single, pair] =
            runNetwork(candidate, input ? std::move(*input) : computeFeatures(alignment, seed, maskFraction), progress);
        embedding.emplace(alignment.getQuery(), std::move(single), std::move(pair)); // It refuses NaN and infinity.
    };
    const auto initialize = [&](const Candidate& candidate) {
        Trial trial{.kernel = "", .run = [&] { encodeAll(candidate); }};
        findFunction<decltype(describeEvoformer)>("describeEvoformer")(candidate.platform, candidate.isFast,
                                                                       trial.kernel);
        if (candidate.isFast || candidate.platform != baseline.platform)
            trial.measureErrors = [&] { return measureErrors(candidate); };
        // LibTorch does not tell which GPU it has, so only the CPU's errors are cached.
        if (candidate.platform == baseline.platform)
            trial.cacheKey = computeHash({parametersHash, identifyCpu(), asBytes(probe.target.values),
                                          asBytes(probe.clustered.values), asBytes(probe.extra.values)});
        return trial;
    };
    std::vector<std::string> devices = {device.empty() ? baseline.platform : device};
    if (device.empty() && findFunction<decltype(hasTorchGpu)>("hasTorchGpu")())
        devices.insert(devices.begin(), "cuda");
    const std::vector<Verdict> verdicts =
        selectCandidate("encoder", EncoderTolerance, listCandidates(devices, fast, !device.empty()), initialize);

    using Json = nlohmann::ordered_json;
    Embedding result = embedding.value(); // NOLINT(bugprone-unchecked-optional-access)
    result.setProvenance(Json{{"alignmentHash", alignment.getHash()},
                              {"alignmentDepth", alignment.getNumRows()},
                              {"parametersHash", parametersHash},
                              {"seed", seed},
                              {"maskFraction", maskFraction},
                              {"validation", Json::parse(formatVerdicts(verdicts))}}
                             .dump());
    return result;
}

} // namespace BioEmuPlugin
