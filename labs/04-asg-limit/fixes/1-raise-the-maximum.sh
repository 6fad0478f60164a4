aws autoscaling update-auto-scaling-group --auto-scaling-group-name eks-workers-data-eng --max-size 8
