#include "bioemu/EnsembleComparison.h"
#include "analysis/PermutationTest.h"
#include "analysis/Projection.h"
#include "runtime/Error.h"
#include "runtime/KernelHost.h"
#include "runtime/Thermal.h"
#include <nlohmann/json.hpp>
#include <numeric>

namespace BioEmuPlugin {

namespace {

template <class Values> Tensor toTensor(const Values& values, std::vector<int64_t> shape) {
    return {std::move(shape), {values.data(), values.data() + values.size()}};
}

/** All frames of an ensemble, or half of them. */
struct Subset {
    Profiles profiles;
    std::vector<double> weights;
    Eigen::ArrayXf radii;
    Tensor projection;
};

double compareRadii(const Subset& first, const Subset& second) {
    std::vector<std::pair<float, double>> steps;
    for (const auto& [subset, sign] : {std::pair{&first, 1}, {&second, -1}}) {
        const double totalWeight = std::reduce(subset->weights.begin(), subset->weights.end());
        for (int i = 0; i < subset->radii.size(); i++)
            steps.emplace_back(subset->radii[i], sign * subset->weights[i] / totalWeight);
    }
    std::ranges::sort(steps);
    return computeWassersteinDistance(steps);
}

/** The landscape's measures are left NaN. */
Differences compareSubsets(const Subset& first, const Subset& second) {
    Differences differences = compareProfiles(first.profiles, second.profiles);
    differences.landscape = createUnknownDifferences().landscape;
    differences.radius = compareRadii(first, second);
    return differences;
}

/** One pass over an ensemble's frames. */
class Measurement {
public:
    Measurement(const ComparisonMember& member, const Eigen::Matrix3Xf& meanStructure)
        : member(member), profiler(member, meanStructure), estimator(member.ensemble),
          residueCount(static_cast<int>(member.atomIndices.size())),
          halfSums{ProfileSums(residueCount), ProfileSums(residueCount)}, points(2, member.ensemble.getNumFrames()),
          radii(member.ensemble.getNumFrames()),
          blockSums(Eigen::ArrayXXd::Zero(ProfileColumn::ObservableCount * residueCount, estimator.getBlockCount())),
          meanSquares(Eigen::ArrayXd::Zero(blockSums.rows())) {}

    void measureFrames(const Projection& projection, Workers& workers, const std::function<void(int)>& progress) {
        constexpr int maxBufferedFrames = 1024;
        const auto measureBlock = [&](const FrameBlock& block) {
            std::vector<FrameProfile> profiles(block.count);
            workers.parallelFor(block.count, [&](int index, int) {
                const auto frame = block.getFrame(index);
                profiles[index] = profiler.measureFrame(frame);
                points.col(block.first + index) = projection.apply(frame(Eigen::placeholders::all, member.atomIndices));
            });
            // Summing in order makes the result independent of the thread count.
            for (int index = 0; index < block.count; index++)
                addFrame(block.first + index, profiles[index]);
            progress(block.count);
        };
        forEachBlock(member.ensemble, measureBlock, maxBufferedFrames);
    }

    Subset getWhole() const {
        ProfileSums sums = halfSums[0];
        sums.addSums(halfSums[1]);
        return {sums.computeMeans(profiler.hasSecondaryStructure()), estimator.getWeights(), radii,
                toTensor(points, {points.cols(), 2})};
    }

    Differences compareHalves(bool hasLandscapes, double temperature) const {
        if (halfSums[0].getWeight() == 0 || halfSums[1].getWeight() == 0)
            return createUnknownDifferences();
        const Subset first = getHalf(0), second = getHalf(1);
        Differences differences = compareSubsets(first, second);
        if (hasLandscapes) {
            const Landscape landscape(first.projection, first.weights, temperature);
            differences.landscape = landscape.compare(landscape.computeFreeEnergy(second.projection, second.weights));
        }
        return differences;
    }

    MeasuredEnsemble createTestInput() const {
        double sampleSize = estimator.estimateMean([&](int frame) { return radii[frame]; }).adjustedSize;
        for (const auto axis : points.rowwise())
            sampleSize =
                std::min(sampleSize, estimator.estimateMean([&](int frame) { return axis[frame]; }).adjustedSize);
        std::vector<MeanEstimate> estimates(blockSums.rows());
        for (int observable = 0; observable < blockSums.rows(); observable++)
            estimates[observable] = estimator.estimateMean(blockSums.row(observable), meanSquares[observable]);
        return {member.ensemble, profiler, estimator.getWeights(), getWhole().profiles, points, sampleSize, estimates};
    }

private:
    void addFrame(int frame, const FrameProfile& profile) {
        if (!std::isfinite(profile.radius))
            fail("Frame {} (from 0) has coordinates so large that its radius of gyration overflows.", frame);
        const double weight = estimator.getWeights()[frame];
        radii[frame] = profile.radius;
        halfSums[estimator.getHalfIndex(frame)].addFrame(profile, weight);
        const auto observables = Eigen::ArrayXf::Map(profile.residues.data(), blockSums.rows()).cast<double>();
        blockSums.col(estimator.getBlockIndex(frame)) += weight * observables;
        meanSquares += weight * observables.square();
    }

    Subset getHalf(int half) const {
        std::vector<int> frames;
        std::vector<double> weights;
        for (int frame = 0; frame < radii.size(); frame++) {
            if (estimator.getHalfIndex(frame) == half) {
                frames.push_back(frame);
                weights.push_back(estimator.getWeights()[frame]);
            }
        }
        return {halfSums[half].computeMeans(profiler.hasSecondaryStructure()), weights, radii(frames),
                toTensor(points(Eigen::placeholders::all, frames).eval(), {std::ssize(frames), 2})};
    }

    const ComparisonMember& member;
    FrameProfiler profiler;
    MeanEstimator estimator;
    int residueCount;
    std::array<ProfileSums, 2> halfSums;
    Eigen::Matrix2Xf points;
    Eigen::ArrayXf radii;
    /** (observables, blocks) and (observables), as MeanEstimator::estimateMean() takes them. */
    Eigen::ArrayXXd blockSums;
    Eigen::ArrayXd meanSquares;
};

/** What describes one ensemble alone. */
EnsembleSummary createSummary(const Subset& whole, const Ensemble& ensemble, const Landscape& landscape) {
    const int64_t residueCount = whole.profiles.rmsf.size();
    Eigen::ArrayXXf contacts = Eigen::ArrayXXf::Zero(residueCount, residueCount);
    for (int j = 0; j < residueCount; j++)
        for (int i = 0; i < j; i++)
            contacts(i, j) = contacts(j, i) = whole.profiles.contacts[getContactIndex(i, j)];
    EnsembleSummary summary;
    summary.rmsf = toTensor(whole.profiles.rmsf, {residueCount});
    summary.helix = toTensor(whole.profiles.helix, {residueCount});
    summary.strand = toTensor(whole.profiles.strand, {residueCount});
    summary.contacts = toTensor(contacts, {residueCount, residueCount});
    summary.radii = toTensor(whole.radii, {whole.radii.size()});
    summary.projection = whole.projection;
    summary.effectiveFrames = Landscape::countEffectiveFrames(whole.projection, ensemble);
    summary.hasFreeEnergy = summary.effectiveFrames >= Landscape::MinEffectiveFrames;
    summary.freeEnergy = landscape.computeFreeEnergy(whole.projection, whole.weights);
    if (!summary.hasFreeEnergy)
        std::ranges::fill(summary.freeEnergy.values, std::numeric_limits<float>::quiet_NaN());
    summary.noiseFloor = createUnknownDifferences();
    summary.pValue = std::nan("");
    return summary;
}

std::vector<ComparisonMember> findSharedResidues(const Ensemble& reference, const std::vector<Ensemble>& ensembles) {
    const std::string name = nlohmann::json::parse(reference.getProvenance()).value("source", "the reference");
    std::vector<ComparisonMember> members;
    std::map<int, std::vector<int>> partners;
    for (const Ensemble& ensemble : ensembles) {
        ChainMatch match = matchChains(reference.getTopology(), ensemble.getTopology(), name);
        if (members.empty())
            members.push_back({reference, match.reference});
        if (members[0].chain.id != match.reference.id)
            fail("The ensembles match different chains of {}.", name);
        members.push_back({ensemble, std::move(match.ensemble)});
        for (const auto [inReference, inEnsemble] : match.pairs)
            partners.try_emplace(inReference, 1, inReference).first->second.push_back(inEnsemble);
    }
    for (const auto& [position, each] : partners) {
        for (size_t i = 0; i < members.size() && each.size() == members.size(); i++) {
            members[i].residueIndices.push_back(each[i]);
            members[i].atomIndices.push_back(members[i].chain.residues[each[i]].find("CA"));
        }
    }
    if (members[0].residueIndices.size() < 4)
        fail("A comparison needs four residues that every ensemble has, and there are {}.",
             members[0].residueIndices.size());
    return members;
}

} // namespace

EnsembleComparison EnsembleComparison::compute(const Ensemble& reference, const std::vector<Ensemble>& ensembles,
                                               int lag, double temperature,
                                               const std::function<void(double)>& progress) {
    getThermalEnergy(temperature);
    if (lag < 0)
        fail("The lag cannot be negative.");
    if (ensembles.empty() || reference.getNumFrames() == 0 ||
        std::ranges::count(ensembles, 0, &Ensemble::getNumFrames) > 0)
        fail("A comparison needs a reference and at least one ensemble, each with frames.");
    const std::vector<ComparisonMember> members = findSharedResidues(reference, ensembles);
    double done = 0;
    const auto advance = [&](int frames) {
        if (progress)
            progress(done += frames);
    };
    const Projection projection(reference, members[0].atomIndices, lag, advance);
    Workers workers(getDefaultThreads());
    // One target for all members, so that their RMSFs do not differ by the sampling error of separate targets
    const Eigen::Matrix3Xf meanStructure = computeMeanStructure(members[0]);
    Measurement referenceMeasurement(members[0], meanStructure);
    referenceMeasurement.measureFrames(projection, workers, advance);
    const Subset referenceFrames = referenceMeasurement.getWhole();
    const MeasuredEnsemble referenceInput = referenceMeasurement.createTestInput();
    const Landscape landscape(referenceFrames.projection, referenceFrames.weights, temperature);

    EnsembleComparison result{{}, {}, projection.getEigenvalues(), landscape.getExtent(), createUnknownDifferences()};
    for (const int index : members[0].residueIndices)
        result.residues.push_back(members[0].chain.residues[index].index);
    const auto addSummary = [&](const Measurement& measurement, const Ensemble& ensemble) -> EnsembleSummary& {
        const Subset frames = measurement.getWhole();
        EnsembleSummary& summary = result.summaries.emplace_back(createSummary(frames, ensemble, landscape));
        summary.differences = compareSubsets(referenceFrames, frames);
        if (summary.hasFreeEnergy && result.summaries[0].hasFreeEnergy)
            summary.differences.landscape = landscape.compare(summary.freeEnergy);
        summary.betweenHalves =
            measurement.compareHalves(summary.effectiveFrames >= 2 * Landscape::MinEffectiveFrames, temperature);
        return summary;
    };
    addSummary(referenceMeasurement, reference);
    for (const ComparisonMember& member : std::span(members).subspan(1)) {
        Measurement measurement(member, meanStructure);
        measurement.measureFrames(projection, workers, advance);
        EnsembleSummary& summary = addSummary(measurement, member.ensemble);
        const TestResult test = testDifferences(referenceInput, measurement.createTestInput(), summary.differences,
                                                projection.getHeldOutScale(), temperature, workers);
        summary.noiseFloor = test.noiseFloor;
        summary.pValue = test.pValue;
        summary.isSignificant = test.isSignificant;
        for (const int index : test.significantResidues)
            summary.significantResidues.push_back(result.residues[index]);
        result.noiseFloor = combineNoiseFloors(result.noiseFloor, test.noiseFloor);
    }
    return result;
}

} // namespace BioEmuPlugin
