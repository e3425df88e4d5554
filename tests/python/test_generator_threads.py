import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from test_steering import createBond, createGenerator


def test_threads_that_share_a_steered_generator_get_the_same_samples():
    generator = createGenerator(*(createBond() for _ in range(3)), particles=16, Threads=1)
    generator.setNumSteps(4)
    generator.setFilter("none")
    generator.setNoise(0)
    generator.setTemperature(1e6)
    expected = generator.sample(4, seed=1).getBiasEnergies()._value
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-6)
    try:
        with ThreadPoolExecutor(8) as pool:
            results = list(pool.map(lambda _: generator.sample(4, seed=1).getBiasEnergies()._value, range(64)))
    finally:
        sys.setswitchinterval(interval)
    np.testing.assert_array_equal(results, [expected] * len(results))
