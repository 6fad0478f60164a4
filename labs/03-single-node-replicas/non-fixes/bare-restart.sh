# caught-by: by-rule
kubectl rollout restart deployment web -n shop
