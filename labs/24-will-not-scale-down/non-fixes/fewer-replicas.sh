# caught-by: same-work
kubectl scale deployment edge-proxy -n weekend --replicas=2
