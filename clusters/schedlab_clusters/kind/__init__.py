"""A lab on kind: real kubelets and containers, beside the simulator's supervisor, journal and cloud."""
