"""Kubernetes' own vocabulary: kinds, objects, quantities and selectors. Nothing here does I/O."""
