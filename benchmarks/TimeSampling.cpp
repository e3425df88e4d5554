// Prints the seconds that Generator::sample() takes in C++, the preparation for the sequence included.

#include "OpenMMBioEmu.h"
#include <chrono>
#include <iostream>

using namespace BioEmuPlugin;

int main(int count, char** arguments) {
    if (count != 8) {
        std::cerr << "Usage: time-sampling MODEL EMBEDDINGS SEQUENCE PRECISION SAMPLES STEPS PLATFORM\n";
        return 2;
    }
    try {
        Generator generator(Model(arguments[1]), Embedding::loadFromFolder(arguments[3], arguments[2]), arguments[7],
                            {{"Precision", arguments[4]}});
        generator.setFilter("none");
        generator.setNumSteps(std::stoi(arguments[6]));
        const auto start = std::chrono::steady_clock::now();
        generator.sample(std::stoi(arguments[5]), 1);
        std::cout << std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count() << "\n";
    } catch (const std::exception& error) {
        std::cerr << error.what() << "\n";
        return 1;
    }
}
