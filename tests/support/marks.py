"""Marks one case of a test as slow."""

import pytest


def slow_if(is_slow, value, name):
    return pytest.param(value, id=name, marks=[pytest.mark.slow] * is_slow)
