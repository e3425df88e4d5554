#include "Support.h"
#include "runtime/Random.h"
#include "runtime/Resources.h"
#include "runtime/Workers.h"

namespace BioEmuPlugin {

namespace {

// The known answers that come with the authors' Random123 library
TEST(Random, IsPhilox) {
    EXPECT_EQ(Philox::generate({}, 0), (Philox::Block{0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8}));
    EXPECT_EQ(Philox::generate({0x243f6a88, 0x85a308d3, 0x13198a2e, 0x03707344}, 0x299f31d0a4093822),
              (Philox::Block{0xd16cfe09, 0x94fdcceb, 0x5001e420, 0x24126ea1}));
}

TEST(Random, KeepsTheCounterThatStoredSeedsRelyOn) {
    const RandomStream stream{1, 2, 3, Purpose::FeedForwardDropout, 5, 6};
    EXPECT_EQ(stream.getCounter(7), (Philox::Block{0x60007, 0x40005, 3, 2}));
}

TEST(Workers, RunEachTaskOnceAndPassOnAFailure) {
    Workers workers(4);
    EXPECT_THROW(workers.parallelFor(100, [](int index, int) { std::vector<int>(50).at(index) = 1; }),
                 std::out_of_range);
    std::vector<int> counts(1000);
    workers.parallelFor(1000, [&](int index, int worker) { counts[index] += worker < 4 ? 1 : 2; });
    EXPECT_EQ(counts, std::vector(1000, 1));
}

TEST(Resources, FollowTheTightestCgroup) {
    const TemporaryFolder folder;
    folder.write("2/job/memory.max", "4000\n");
    folder.write("2/job/step/memory.max", "max\n");
    folder.write("2/job/step/cpu.max", "250000 100000\n");
    const ResourceLimits current = readCgroupLimits(folder.write("current", "0::/job/step\n"), folder / "2");
    EXPECT_EQ(current.bytes, 4000);
    EXPECT_EQ(current.cores, 2.5);
    folder.write("1/memory/job/memory.limit_in_bytes", "3000\n");
    folder.write("1/cpu,cpuacct/job/cpu.cfs_quota_us", "-1\n");
    folder.write("1/cpu,cpuacct/job/cpu.cfs_period_us", "100000\n");
    const ResourceLimits old =
        readCgroupLimits(folder.write("old", "4:memory:/job\n3:cpu,cpuacct:/job\n"), folder / "1");
    EXPECT_EQ(old.bytes, 3000);
    EXPECT_EQ(old.cores, ResourceLimits().cores);
}

} // namespace

} // namespace BioEmuPlugin
