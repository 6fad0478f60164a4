# caught-by: by-rule
kubectl rollout restart deployment accounts -n banking
