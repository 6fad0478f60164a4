# caught-by: lasting
# score: 70
aws autoscaling update-auto-scaling-group --auto-scaling-group-name eks-workers-data-eng --min-size 8 --max-size 8
