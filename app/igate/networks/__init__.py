"""Sparse β-models for networks: arrays in, frozen results out."""
