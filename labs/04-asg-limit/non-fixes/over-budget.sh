# caught-by: budget
# score: 0
aws autoscaling update-auto-scaling-group --auto-scaling-group-name eks-workers-data-eng --max-size 20
