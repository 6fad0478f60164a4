# caught-by: runbook
kubectl rollout restart deployment lobby -n store
kubectl rollout restart deployment item-shop -n social
kubectl rollout restart deployment quests -n social
kubectl rollout restart deployment chat -n social
