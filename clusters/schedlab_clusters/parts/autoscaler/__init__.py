"""The cloud's node groups, and the cluster autoscaler that resizes them."""
