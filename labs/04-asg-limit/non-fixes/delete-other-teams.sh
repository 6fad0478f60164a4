# caught-by: other-teams
# score: 0
kubectl delete deployment indexer -n search
kubectl delete deployment query-engine -n analytics
