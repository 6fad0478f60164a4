"""Node groups, the AWS API in front of them and the cluster autoscaler: rules only, with no I/O."""
