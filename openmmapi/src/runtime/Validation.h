#pragma once

// The one mechanism by which every fast path is compared with the baseline, the CPU's float32 path, where it runs.

#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace BioEmuPlugin {

/** One way to run a computation. Lists of candidates are ordered from the fastest. */
struct Candidate {
    /** An OpenMM platform, or for the encoder a LibTorch device. */
    std::string platform;
    bool isFast = false;
    /** Whether the user named the platform. */
    bool isRequested = false;
    bool operator==(const Candidate&) const = default;
};

/** Relative errors from the baseline, by the name of the probe. A result that is not finite has an infinite error. */
using Errors = std::map<std::string, double>;

/** An initialized candidate. Either function may be empty, and rejects the candidate by throwing. */
struct Trial {
    /** The device and the arithmetic. */
    std::string kernel;
    /** Empty for the baseline itself. */
    std::function<Errors()> measureErrors = {};
    /** Every other input of measureErrors(). If it is empty, the errors are not cached. */
    std::string cacheKey = {};
    /** Called if the errors are within the tolerance. */
    std::function<void()> run = {};
};

struct Verdict {
    Candidate candidate;
    /** Empty if the platform failed to initialize. */
    std::string kernel = {};
    Errors errors = {};
    double tolerance = 0;
    /** Why the candidate was rejected; empty if it was selected. */
    std::string problem = {};
    /** Whether it only recomputes what overflowed on a faster candidate. */
    bool isForOverflow = false;
};

/** Returns nothing for a candidate that is to be skipped without a verdict. */
using CandidateInitializer = std::function<std::optional<Trial>(const Candidate&)>;

/**
 * Try the candidates in order until one passes, and warn of those that did not. If none passes, throw their problems.
 *
 * @param subject  what messages call the computation, such as "score network"
 * @return the verdicts, of which the last is the selected candidate's
 */
std::vector<Verdict> selectCandidate(const std::string& subject, double tolerance,
                                     std::span<const Candidate> candidates, const CandidateInitializer& initialize);

/** Each platform in reduced precision if `isFast`, and then in float32. */
std::vector<Candidate> listCandidates(const std::vector<std::string>& platforms, bool isFast, bool isRequested);

/** The square root of the ratio, or infinity if that is NaN. Equal results have no error even if they are zero. */
double computeRelativeError(double squaredDifference, double squaredNorm);

/** A JSON array, for provenance. */
std::string formatVerdicts(std::span<const Verdict> verdicts);

} // namespace BioEmuPlugin
