# caught-by: groups-as-they-were
aws autoscaling update-auto-scaling-group --auto-scaling-group-name eks-highmem --max-size 0
