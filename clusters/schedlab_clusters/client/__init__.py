"""Clients of the API server, and the informer and event recorder that are built on them."""
