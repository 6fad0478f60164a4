"""Node groups, the AWS API in front of them and the cluster autoscaler: logic only, with no I/O."""
