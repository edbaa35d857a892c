"""What the kernels' compiler changes in Numba's code leaves the answers as they are."""

import numpy as np
import pytest


@pytest.fixture(scope="module")
def probes():
    """Imported late, as the quick tests are collected without the compiler."""
    import kernel_probes

    return kernel_probes


def test_a_constant_index_counts_from_the_end(probes):
    numbers = np.arange(5)
    probes.swap_ends(numbers[1:4])
    assert numbers.tolist() == [0, 3, 2, 1, 4]


def test_records_of_one_kind_may_be_the_same_memory(probes):
    records = np.zeros(1, probes.COUNTER)
    assert probes.read_after_writing(records, records) == 2


@pytest.mark.parametrize(("first", "second"), [(1, 1), (24, 25), (48, 24), (5, 100)])
def test_networks_of_any_width_give_the_values_of_numpy(probes, first, second):
    rng = np.random.default_rng(0)
    shapes = (8, first), (first + 1, second), (second + 1, 1)
    layers = [rng.normal(0, 0.3, shape).astype(np.float32) for shape in shapes]
    features = rng.normal(size=5).astype(np.float32)  # the last two are missing
    units = np.append(features, [0, 0])
    for layer in layers:
        sums = np.append(units, 1) @ layer
        units = np.maximum(sums, 0)
    assert probes.value_of(layers, features) == pytest.approx(1 / (1 + np.exp(-sums[0])), abs=1e-5)
