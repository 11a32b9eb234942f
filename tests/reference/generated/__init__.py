"""Compares the converter with Paddle on programs that no one wrote."""
