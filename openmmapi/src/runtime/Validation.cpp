#include "runtime/Validation.h"
#include "bioemu/Runtime.h"
#include "io/Files.h"
#include "runtime/Error.h"
#include "runtime/Workers.h"
#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

using Json = nlohmann::ordered_json;

namespace BioEmuPlugin {

namespace {

// A change to the probes or to the meaning of an error has to change this.
constexpr int CacheFormat = 1;
constexpr size_t MaxCacheEntryBytes = 1'000'000;
constexpr double Infinity = std::numeric_limits<double>::infinity();

const char* getPrecisionName(const Candidate& candidate) {
    return candidate.isFast ? "fast" : "single";
}

std::filesystem::path getCachePath(const Candidate& candidate, const Trial& trial) {
    const Json key = {CacheFormat, getVersion(), candidate.platform, candidate.isFast, trial.kernel, trial.cacheKey};
    return std::filesystem::path(getCacheDirectory()) / "validation" / (computeHash({key.dump()}) + ".json");
}

/** A cache that is missing, damaged or read-only costs only the time of measuring again. */
Errors getErrors(const Candidate& candidate, const Trial& trial) {
    if (trial.cacheKey.empty())
        return trial.measureErrors();
    try {
        const Json entry = Json::parse(readFile(getCachePath(candidate, trial), MaxCacheEntryBytes));
        Errors errors;
        for (const auto& [probe, error] : entry.at("errors").items())
            errors[probe] = error.is_null() ? Infinity : error.get<double>();
        if (!errors.empty())
            return errors;
    } catch (const std::exception&) { // NOLINT(bugprone-empty-catch)
    }
    Errors errors = trial.measureErrors();
    try {
        writeFileAtomically(getCachePath(candidate, trial), {Json{{"format", CacheFormat}, {"errors", errors}}.dump()});
    } catch (const std::exception&) { // NOLINT(bugprone-empty-catch)
    }
    return errors;
}

std::string describeKernel(const Verdict& verdict) {
    return formatText("{} in {} precision ({})", verdict.candidate.platform, getPrecisionName(verdict.candidate),
                      verdict.kernel);
}

/** Returns "" if every error is within the tolerance. */
std::string findProblem(const std::string& subject, const Verdict& verdict) {
    const auto worst = std::ranges::max_element(verdict.errors, {}, &Errors::value_type::second);
    if (worst == verdict.errors.end() || worst->second <= verdict.tolerance)
        return "";
    const auto& [probe, error] = *worst;
    const std::string reason =
        std::isinf(error) ? formatText("its result for {} is not finite", probe)
                          : formatText("its result for {} differs from the CPU's float32 result by {:.2g}, and the "
                                       "tolerance is {}",
                                       probe, error, verdict.tolerance);
    return formatText("The {} on {} failed validation: {}.", subject, describeKernel(verdict), reason);
}

void warnOfRejections(const std::string& subject, std::span<const Verdict> rejected, const Verdict& selected) {
    for (const Verdict& verdict : rejected) {
        if (verdict.kernel.empty())
            logWarningOnce(formatText("The {} platform is skipped, since it failed to initialize: {}",
                                      verdict.candidate.platform, verdict.problem));
        else
            logWarning(formatText("{} The {} runs on {} instead.", verdict.problem, subject, describeKernel(selected)));
    }
}

[[noreturn]] void throwProblems(std::span<const Verdict> verdicts) {
    std::string problems;
    for (const Verdict& verdict : verdicts)
        if (!problems.contains(verdict.problem))
            problems += (problems.empty() ? "" : "\n") + verdict.problem;
    throwError(problems.empty() ? "openmm-bioemu was built without kernels for any platform that is here." : problems);
}

} // namespace

std::vector<Verdict> selectCandidate(const std::string& subject, double tolerance,
                                     std::span<const Candidate> candidates, const CandidateInitializer& initialize) {
    std::vector<Verdict> verdicts;
    for (const Candidate& candidate : candidates) {
        const bool hasFailedToInitialize = std::ranges::any_of(verdicts, [&](const Verdict& earlier) {
            return earlier.kernel.empty() && earlier.candidate.platform == candidate.platform;
        });
        if (hasFailedToInitialize)
            continue;
        Verdict verdict{.candidate = candidate, .tolerance = tolerance};
        try {
            const std::optional<Trial> trial = initialize(candidate);
            if (!trial)
                continue;
            verdict.kernel = trial->kernel;
            if (trial->measureErrors)
                verdict.errors = getErrors(candidate, *trial);
            verdict.problem = findProblem(subject, verdict);
            if (verdict.problem.empty() && trial->run)
                trial->run();
        } catch (const std::bad_alloc&) {
            throw;
        } catch (const std::exception& error) { // OpenCL's errors are not all OpenMM's.
            if (isInterrupt(std::current_exception()) || candidates.size() == 1)
                throw;
            verdict.problem = error.what();
        }
        if (verdict.problem.empty()) {
            warnOfRejections(subject, verdicts, verdict);
            verdicts.push_back(std::move(verdict));
            return verdicts;
        }
        verdicts.push_back(std::move(verdict));
    }
    throwProblems(verdicts);
}

std::vector<Candidate> listCandidates(const std::vector<std::string>& platforms, bool isFast, bool isRequested) {
    std::vector<Candidate> candidates;
    for (const std::string& platform : platforms) {
        if (isFast)
            candidates.push_back({platform, true, isRequested});
        candidates.push_back({platform, false, isRequested});
    }
    return candidates;
}

double computeRelativeError(double squaredDifference, double squaredNorm) {
    const double error = squaredDifference == 0 ? 0 : std::sqrt(squaredDifference / squaredNorm);
    return std::isnan(error) ? Infinity : error;
}

std::string formatVerdicts(std::span<const Verdict> verdicts) {
    Json entries = Json::array();
    for (const Verdict& verdict : verdicts) {
        Json entry = {{"platform", verdict.candidate.platform},
                      {"precision", getPrecisionName(verdict.candidate)},
                      {"kernel", verdict.kernel},
                      {"passed", verdict.problem.empty()},
                      {"errors", Json::object()},
                      {"tolerance", verdict.tolerance}};
        // Two digits, so that the order of a sum does not tell equal verdicts apart.
        for (const auto& [probe, error] : verdict.errors)
            entry["errors"][probe] = std::stod(formatText("{:.2g}", error));
        if (!verdict.problem.empty())
            entry["problem"] = verdict.problem;
        if (verdict.isForOverflow)
            entry["isForOverflow"] = true;
        entries.push_back(std::move(entry));
    }
    return entries.dump(-1, ' ', false, Json::error_handler_t::replace);
}

} // namespace BioEmuPlugin
