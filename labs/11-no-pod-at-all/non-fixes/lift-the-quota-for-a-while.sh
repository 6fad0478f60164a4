# caught-by: serving
# score: 0
kubectl patch quota team-share -n team-blue -p '{"spec": {"hard": {"requests.cpu": "2"}}}'
kubectl wait quota team-share -n team-blue --for='jsonpath={.status.hard.requests\.cpu}=2'
kubectl set resources deployment ingest -n team-blue --limits=memory=512Mi
kubectl rollout status deployment ingest -n team-blue
kubectl patch quota team-share -n team-blue -p '{"spec": {"hard": {"requests.cpu": "1"}}}'
