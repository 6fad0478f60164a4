"""The Kubernetes release that schedlab teaches."""

KUBERNETES = "1.34"
# kind's official image of that release. Its tags are reused, so the digest is what names it.
KIND_NODE_IMAGE = "kindest/node:v1.34.3@sha256:08497ee19eace7b4b5348db5c6a1591d7752b164530a36f855cb0f2bdcbadd48"
