# caught-by: other-teams
# score: 0
kubectl scale deployment indexer -n search --replicas=1
