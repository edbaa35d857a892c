"""Small kernels that try the promises of the compiler."""

import numpy as np

from msolve.kernels.compiler.jit import entry
from msolve.kernels.compiler.structs import record
from msolve.kernels.evaluation.network import estimate, new_network

COUNTER = record(count=np.int64)


@entry
def swap_ends(numbers):
    numbers[0], numbers[-1] = numbers[-1], numbers[0]


@entry
def read_after_writing(first, second):
    first[0].count = 1
    second[0].count = 2
    return first[0].count


@entry
def call_network(network, features):
    return estimate(network, features)


def value_of(layers, features):
    return call_network(new_network(layers), features)
