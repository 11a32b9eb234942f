"""Compares whole models with Paddle."""

import recorder  # noqa: F401 - loads NumPy before Paddle
