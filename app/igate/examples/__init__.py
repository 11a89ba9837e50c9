"""Simulated data with known answers, to try the product on."""
