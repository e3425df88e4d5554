// Samples Trp-cage with the demo model, and prints each sample's end-to-end distance.

#include "OpenMMBioEmu.h"
#include <cmath>
#include <iostream>

using namespace BioEmuPlugin;

int main() {
    try {
        Generator generator(Model("demo"), Embedding::loadDemo("NLYIQWLKDGGPSSGRPPPS"));
        const Ensemble ensemble = generator.sample(10, 1);
        for (int frame = 0; frame < ensemble.getNumFrames(); frame++) {
            const std::vector<float> xyz = ensemble.getPositions(frame, 1).values;
            const size_t last = xyz.size() - 3;
            std::cout << std::hypot(xyz[last] - xyz[0], xyz[last + 1] - xyz[1], xyz[last + 2] - xyz[2]) << " nm\n";
        }
    } catch (const std::exception& error) {
        std::cerr << error.what() << "\n";
        return 1;
    }
}
