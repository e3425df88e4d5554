#pragma once

#include "bioemu/Trainer.h"
#include "io/Checkpoint.h"
#include <ATen/core/Tensor.h>

namespace BioEmuPlugin {

/** The parameters, and how they change. Each kind of value lies in one flat tensor, of which they have views. */
class Optimizer {
public:
    enum Kind : uint8_t { Value, Average, Momentum, Variance, Gradient, NumKinds };
    /** Its Value is a leaf for autograd, which adds to its Gradient. */
    using Parameter = std::array<at::Tensor, NumKinds>;

    Optimizer(const StateDict& start, const TrainingSettings& settings, at::Device device);
    const std::map<std::string, Parameter>& getParameters() const { return parameters; }
    const at::Tensor& get(const std::string& name, Kind kind) const;
    const at::Tensor& getGradients() const { return flat[Gradient]; }
    int getNumSteps() const { return numSteps; }
    /** Returns the norm of the gradient before clipping, and clears it. */
    double step(double learningRate);
    StateDict getState() const;
    void setState(const StateDict& state, const std::string& path);

private:
    void update(const std::string& name, const Parameter& parameter, double learningRate) const;

    TrainingSettings settings;
    Parameter flat;
    std::map<std::string, Parameter> parameters;
    int numSteps = 0;
};

} // namespace BioEmuPlugin
