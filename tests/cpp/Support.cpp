#include "Support.h"
#include "io/Files.h"
#include "runtime/Random.h"
#include <cmath>

namespace BioEmuPlugin {

namespace {

/** The variable is for binaries that run in another checkout than they were built in. */
std::filesystem::path getSourceDirectory() {
    const char* const directory = std::getenv("OPENMM_BIOEMU_SOURCE_DIRECTORY");
    return directory != nullptr ? directory : SOURCE_DIRECTORY;
}

std::string getSeededPath(const std::string& name) {
    return getSourceDirectory() / SEEDED_DIRECTORY / name;
}

/** No test sees the user's cached verdicts. */
struct PrivateCache : testing::Environment {
    void SetUp() override { setenv("OPENMM_BIOEMU_CACHE", (directory.emplace() / "cache").c_str(), 1); }
    void TearDown() override { directory.reset(); }
    std::optional<TemporaryFolder> directory;
};

[[maybe_unused]] const testing::Environment* const privateCache = testing::AddGlobalTestEnvironment(new PrivateCache);

} // namespace

std::string getData(const std::string& name) {
    return getSourceDirectory() / "tests/data" / name;
}

const Model& getSeededModel(const std::string& name) {
    static std::map<std::string, Model> models;
    return models.try_emplace(name, getSeededPath(name)).first->second;
}

Embedding getSeededEmbedding(int length) {
    return Embedding::loadFromFolder(readSequence(getSeededPath(std::to_string(length) + ".fasta")),
                                     getSeededPath("embeddings"));
}

Tensor getColumns(const Tensor& table, int first, int count) {
    Tensor columns{{table.shape[0], table.shape[1], 3}, {}};
    if (count == 9)
        columns.shape.push_back(3);
    for (auto row = table.values.begin(); row != table.values.end(); row += table.shape[2])
        columns.values.insert(columns.values.end(), row + first, row + first + count);
    return columns;
}

double getRelativeError(const Tensor& actual, const Tensor& expected) {
    EXPECT_EQ(actual.shape, expected.shape);
    double error = 0, size = 0;
    for (size_t i = 0; i < expected.values.size(); i++) {
        error += std::pow(actual.values.at(i) - expected.values[i], 2);
        size += std::pow(expected.values[i], 2);
    }
    return std::sqrt(error / size);
}

testing::AssertionResult failsWith(const std::string& text, const std::function<void()>& action) {
    try {
        action();
    } catch (const OpenMM::OpenMMException& error) {
        return testing::AssertionResult(std::string(error.what()).contains(text)) << error.what();
    }
    return testing::AssertionFailure() << "nothing was thrown";
}

TemporaryFolder::TemporaryFolder() : path(std::filesystem::temp_directory_path() / std::to_string(chooseSeed({}))) {
    create_directory(path);
}

TemporaryFolder::~TemporaryFolder() {
    remove_all(path);
}

std::string TemporaryFolder::write(const std::string& name, std::string_view content) const {
    writeFileAtomically(path / name, {content});
    return path / name;
}

void OnEachPlatform::SetUp() {
    const std::string& platform = GetParam().platform;
    const char* const required = std::getenv("OPENMM_BIOEMU_REQUIRED_PLATFORMS");
    if (!hasDevice() || (required != nullptr && std::string_view(required).contains(platform)))
        return;
    try {
        checkPlatform(platform, {});
    } catch (const OpenMM::OpenMMException& error) {
        GTEST_SKIP() << error.what();
    }
}

std::unique_ptr<Generator> OnEachPlatform::create(const Model& model, const Embedding& embedding,
                                                  Generator::Properties properties) {
    properties["Precision"] = GetParam().precision;
    auto generator = std::make_unique<Generator>(model, embedding, GetParam().platform, properties);
    // A fallback would hide a fault of the kernel under test.
    EXPECT_EQ(generator->getProperties().at("Precision"), GetParam().precision) << generator->getValidation();
    return generator;
}

std::unique_ptr<Generator> OnEachPlatform::createDemo(const std::string& sequence, Generator::Properties properties) {
    return create(Model("demo"), Embedding::loadDemo(sequence), std::move(properties));
}

} // namespace BioEmuPlugin
