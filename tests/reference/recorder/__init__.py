"""Turns the case tables into recordings, with real Paddle."""

# Loading this after Paddle 2.6 crashes: the two disagree about the C++ runtime.
import numpy.random  # noqa: F401
