# caught-by: runbook
kubectl rollout restart deployment banking-web -n risk
kubectl rollout restart deployment sanctions-screen -n cards
kubectl rollout restart deployment stress-model -n cards
kubectl rollout restart deployment mandates-db -n risk
