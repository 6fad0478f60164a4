# caught-by: runbook
kubectl rollout restart deployment kiosk-gateway -n revenue
kubectl rollout restart deployment crowd-counter -n stations
kubectl rollout restart deployment crowd-counter-cache -n stations
kubectl rollout restart statefulset seasons-db -n revenue
