#pragma once

#include "OpenMMBioEmu.h"
#include <filesystem>
#include <functional>
#include <gtest/gtest.h>

namespace BioEmuPlugin {

inline const std::string Chignolin = "GYDPETGTWG", TrpCage = "NLYIQWLKDGGPSSGRPPPS";

/** A file of tests/data. */
std::string getData(const std::string& name);

/** The models and the embeddings of tests/oracle/seeded.py and fragile.py. */
const Model& getSeededModel(const std::string& name);
Embedding getSeededEmbedding(int length);

/** Some columns of an array of shape (B, L, columns), as (B, L, 3) or (B, L, 3, 3). */
Tensor getColumns(const Tensor& table, int first, int count);

/** The norm of the difference over the norm of what is expected. */
double getRelativeError(const Tensor& actual, const Tensor& expected);

/** Whether an action throws an OpenMMException whose message has some text. */
testing::AssertionResult failsWith(const std::string& text, const std::function<void()>& action);
#define EXPECT_FAILURE(text, ...) EXPECT_TRUE(failsWith(text, [&] { static_cast<void>(__VA_ARGS__); }))

class TemporaryFolder {
public:
    TemporaryFolder();
    ~TemporaryFolder();
    TemporaryFolder(const TemporaryFolder&) = delete;
    TemporaryFolder& operator=(const TemporaryFolder&) = delete;
    std::string operator/(const std::string& name) const { return path / name; }
    /** Returns the file's path. */
    std::string write(const std::string& name, std::string_view content) const;

private:
    std::filesystem::path path;
};

struct Configuration {
    std::string platform, precision;
    friend std::ostream& operator<<(std::ostream& stream, const Configuration& value) {
        return stream << value.platform << "_" << value.precision;
    }
};

/**
 * Tests that run on every platform, in every precision. A GPU's platform that does not work here is skipped, unless
 * OPENMM_BIOEMU_REQUIRED_PLATFORMS names it.
 */
class OnEachPlatform : public testing::TestWithParam<Configuration> {
protected:
    void SetUp() override;
    static bool hasDevice() { return GetParam().platform == "CUDA" || GetParam().platform == "OpenCL"; }
    static bool isFast() { return GetParam().precision == "fast"; }
    static std::unique_ptr<Generator> create(const Model& model, const Embedding& embedding,
                                             Generator::Properties properties = {});
    static std::unique_ptr<Generator> createDemo(const std::string& sequence, Generator::Properties properties = {});
};

#define RUN_ON_EACH_PLATFORM(Suite)                                                                                    \
    INSTANTIATE_TEST_SUITE_P(, Suite,                                                                                  \
                             testing::Values(Configuration{"Reference", "single"}, Configuration{"CPU", "single"},     \
                                             Configuration{"CPU", "fast"}, Configuration{"CUDA", "single"},            \
                                             Configuration{"CUDA", "fast"}, Configuration{"OpenCL", "single"},         \
                                             Configuration{"OpenCL", "fast"}),                                         \
                             testing::PrintToStringParamName())

} // namespace BioEmuPlugin
