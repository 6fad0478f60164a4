"""The daemon that runs beside every back end's control plane, and its client."""
