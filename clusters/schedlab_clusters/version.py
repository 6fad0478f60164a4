"""The Kubernetes release that schedlab teaches."""

KUBERNETES = "1.34"
