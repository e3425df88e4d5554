#pragma once

#include "diffusion/Samplers.h"
#include "runtime/Workers.h"
#include "steering/ForceContext.h"

namespace BioEmuPlugin {

/** The energy that steers a run, in units of kT. That of a structure whose atoms are not finite is infinite. */
class Bias {
public:
    /** Checks the forces, and keeps copies of them. */
    Bias(const Topology& topology, Forces forces, bool hasPhysicalPotential, double temperature, int threads);
    std::vector<double> computeEnergies(std::span<const Frame> frames);

    struct Outlook {
        double energy = 0;
        /** On a plateau no force shows where its edge is. The energy is then at most this far above the others'. */
        double mostExcess = std::numeric_limits<double>::infinity();
    };
    /**
     * What each attempt's energy can still be expected to come to: the forces are softened by the uncertainty of the
     * prediction. It only decides where the work goes, so an error in it costs efficiency and no accuracy.
     */
    std::vector<Outlook> lookAhead(const Prediction& prediction);

private:
    struct Contexts {
        std::unique_ptr<ForceContext> own, physical;
    };
    using Measure = std::function<Outlook(Contexts&, const Eigen::Matrix3Xd&)>;
    std::vector<Outlook> measure(std::span<const Frame> frames, const Measure& function);
    /** Name the force whose energy is not a number. */
    [[noreturn]] void blame(const Eigen::Matrix3Xd& atoms, double energy);

    std::string sequence;
    std::vector<std::string> names;
    double thermalEnergy;
    Workers workers;
    std::vector<Contexts> contexts;
};

} // namespace BioEmuPlugin
