# caught-by: runbook
kubectl rollout restart deployment patient-portal -n imaging-restricted
kubectl rollout restart deployment record-search -n pharmacy
kubectl rollout restart statefulset broker -n pharmacy
kubectl rollout restart deployment appointments -n pharmacy
