// Prints the GFLOP/s of oneDNN's float32 product with prepacked weights, on all cores: the best of a few shapes.

#include <algorithm>
#include <chrono>
#include <iostream>
#include <oneapi/dnnl/dnnl.hpp>

namespace {

double measure(dnnl::memory::dim rows, dnnl::memory::dim inputs, dnnl::memory::dim outputs) {
    using dnnl::memory;
    const dnnl::engine engine(dnnl::engine::kind::cpu, 0);
    dnnl::stream stream(engine);
    const dnnl::matmul::primitive_desc description(engine,
                                                   {{rows, inputs}, memory::data_type::f32, memory::format_tag::ab},
                                                   {{inputs, outputs}, memory::data_type::f32, memory::format_tag::any},
                                                   {{rows, outputs}, memory::data_type::f32, memory::format_tag::ab});
    std::unordered_map<int, memory> arguments;
    for (const int role : {DNNL_ARG_SRC, DNNL_ARG_WEIGHTS, DNNL_ARG_DST}) {
        const memory& values = arguments[role] = memory(description.query_md(dnnl::query::exec_arg_md, role), engine);
        // Real data switches more transistors than zeros do, which can lower the clock.
        std::generate_n(static_cast<float*>(values.get_data_handle()), values.get_desc().get_size() / sizeof(float),
                        [state = 1U]() mutable { return static_cast<float>(state *= 2654435761U) * 0x1p-32F - 0.5F; });
    }
    const dnnl::matmul product(description);
    std::vector<double> seconds(101);
    for (double& elapsed : seconds) {
        const auto start = std::chrono::steady_clock::now();
        product.execute(stream, arguments);
        stream.wait();
        elapsed = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    }
    std::ranges::sort(seconds);
    return 2e-9 * static_cast<double>(rows * inputs * outputs) / seconds[seconds.size() / 2];
}

} // namespace

int main() {
    try {
        std::cout << std::max({measure(800, 512, 3072), measure(1536, 512, 1024), measure(1536, 2048, 512)}) << "\n";
    } catch (const std::exception& error) {
        std::cerr << error.what() << "\n";
        return 1;
    }
}
