#include "product/PackedMatrix.h"
#include <array>
#include <map>
#include <omp.h>
#include <oneapi/dnnl/dnnl.hpp>

namespace BioEmuPlugin {

namespace {

using dnnl::memory;
using Type = memory::data_type;

const dnnl::engine& getEngine() {
    static const dnnl::engine engine(dnnl::engine::kind::cpu, 0);
    return engine;
}

using Strides = std::array<memory::dim, 2>;

memory::desc describeMatrix(memory::dim rows, memory::dim columns, Strides strides, Type type = Type::f32) {
    return {{rows, columns}, type, memory::dims{strides[0], strides[1]}};
}

struct Problem {
    memory::dim rows, inputs, outputs;
    Strides inputStrides;
    memory::dim outputStride;
    Type type;
    /** Packed weights have none, and come with a bias. */
    Strides weightStrides = {};
    bool isPacked() const { return weightStrides == Strides{}; }
    auto operator<=>(const Problem&) const = default;
};

dnnl::matmul::primitive_desc describe(const Problem& problem, const memory::desc& weights) {
    dnnl::primitive_attr attributes;
    attributes.set_scratchpad_mode(dnnl::scratchpad_mode::user);
    return {getEngine(),
            describeMatrix(problem.rows, problem.inputs, problem.inputStrides, problem.type),
            weights,
            problem.isPacked() ? describeMatrix(1, problem.outputs, {problem.outputs, 1}) : memory::desc(),
            describeMatrix(problem.rows, problem.outputs, {problem.outputStride, 1}),
            attributes};
}

/** The layout that oneDNN likes for a usual number of rows serves for every number. */
memory::desc getPackedLayout(memory::dim inputs, memory::dim outputs, Type type) {
    constexpr int usualRows = 96;
    return describe({usualRows, inputs, outputs, {inputs, 1}, outputs, type},
                    memory::desc({inputs, outputs}, type, memory::format_tag::any))
        .weights_desc();
}

struct Plan {
    explicit Plan(const Problem& problem) : stream(getEngine()) {
        const auto description = describe(
            problem, problem.isPacked() ? getPackedLayout(problem.inputs, problem.outputs, problem.type)
                                        : describeMatrix(problem.inputs, problem.outputs, problem.weightStrides));
        product = dnnl::matmul(description);
        for (const int role : {DNNL_ARG_SRC, DNNL_ARG_WEIGHTS, DNNL_ARG_BIAS, DNNL_ARG_DST})
            arguments[role] = memory(description.query_md(dnnl::query::exec_arg_md, role), getEngine(), nullptr);
        arguments[DNNL_ARG_SCRATCHPAD] = memory(description.scratchpad_desc(), getEngine());
    }
    dnnl::stream stream;
    dnnl::matmul product;
    std::unordered_map<int, memory> arguments;
};

void execute(const Problem& problem, const void* input, const void* weights, const float* bias, void* output) {
    const OneThread limit;
    constexpr size_t maxPlans = 100;
    thread_local std::map<Problem, Plan> plans;
    if (plans.size() > maxPlans)
        plans.clear();
    Plan& plan = plans.try_emplace(problem, problem).first->second;
    plan.arguments[DNNL_ARG_SRC].set_data_handle(const_cast<void*>(input));
    plan.arguments[DNNL_ARG_WEIGHTS].set_data_handle(const_cast<void*>(weights));
    plan.arguments[DNNL_ARG_BIAS].set_data_handle(const_cast<float*>(bias));
    plan.arguments[DNNL_ARG_DST].set_data_handle(output);
    plan.product.execute(plan.stream, plan.arguments);
}

} // namespace

OneThread::OneThread() : before(omp_get_max_threads()) {
    omp_set_num_threads(1);
}

OneThread::~OneThread() {
    omp_set_num_threads(before);
}

void multiplyPlain(const MatrixView& left, const MatrixView& right, const Rows& output) {
    execute({left.rows,
             left.columns,
             right.columns,
             {left.rowStride, left.columnStride},
             static_cast<memory::dim>(output.stride),
             Type::f32,
             {right.rowStride, right.columnStride}},
            left.data, right.data, nullptr, output.data);
}

ProductHardware getProductHardware() {
    using enum dnnl::cpu_isa;
    const auto has = [](dnnl::cpu_isa wanted) {
        const auto bits = static_cast<unsigned>(wanted);
        return (static_cast<unsigned>(dnnl::get_effective_cpu_isa()) & bits) == bits;
    };
    if (has(avx512_core))
        return {512, has(avx512_core_bf16)};
    return {has(avx2) ? 256 : 128, false};
}

PackedMatrix::PackedMatrix(const Linear& linear, bool bfloat16, int numPanels)
    : PackedMatrix({linear.weights.data(), linear.inputs, linear.outputs, 1, linear.inputs}, linear.bias.data(),
                   bfloat16, numPanels) {}

PackedMatrix::PackedMatrix(const MatrixView& matrix, const float* bias, bool bfloat16, int numPanels)
    : width(static_cast<int>(matrix.columns) / numPanels), inputs(static_cast<int>(matrix.rows)),
      bias(bias, bias + matrix.columns) {
    const OneThread limit;
    const memory::desc layout = getPackedLayout(inputs, width, bfloat16 ? Type::bf16 : Type::f32);
    panelBytes = layout.get_size();
    weights = PageBuffer(numPanels * panelBytes);
    const dnnl::stream stream(getEngine());
    for (int panel = 0; panel < numPanels; panel++) {
        memory from(describeMatrix(inputs, width, {matrix.rowStride, matrix.columnStride}), getEngine(),
                    const_cast<float*>(matrix.data + matrix.columnStride * width * panel));
        memory to(layout, getEngine(), weights.get<std::byte>() + panel * panelBytes);
        dnnl::reorder(from, to).execute(stream, from, to);
    }
}

void PackedMatrix::multiply(const Rows& input, int count, const Rows& output, int panel) const {
    execute({count,
             inputs,
             width,
             {static_cast<memory::dim>(input.stride), 1},
             static_cast<memory::dim>(output.stride),
             input.isBfloat16 ? Type::bf16 : Type::f32},
            input.data, weights.get<std::byte>() + panel * panelBytes, &bias[static_cast<size_t>(panel) * width],
            output.data);
}

} // namespace BioEmuPlugin
