# caught-by: nodes-as-they-were
kubectl label node node-01 pool=blue-pool --overwrite
