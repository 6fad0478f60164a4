# caught-by: next-release
# score: 50
kubectl scale deployment wiki -n handbook --replicas=0
kubectl wait pods -n handbook -l app=wiki --for=delete --timeout=60s
kubectl scale deployment wiki -n handbook --replicas=1
