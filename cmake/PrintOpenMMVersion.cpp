#include <iostream>
#include <openmm/Platform.h>

int main() {
    std::cout << OpenMM::Platform::getOpenMMVersion();
}
