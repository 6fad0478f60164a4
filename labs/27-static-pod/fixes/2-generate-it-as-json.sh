kubectl run heartbeat -n edge-site --image=nginx:1.29-alpine --dry-run=client -o yaml |
  kubectl set resources --local -f - --requests=cpu=50m,memory=64Mi -o json > static-pod-files/node-02/manifests/heartbeat.json
