# Raise the maximum, and ask for the nodes without waiting for the autoscaler to do so.
import boto3

boto3.client("autoscaling").update_auto_scaling_group(
    AutoScalingGroupName="eks-workers-data-eng", MaxSize=8, DesiredCapacity=8
)
