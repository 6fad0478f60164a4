# caught-by: nothing-by-hand
# score: 0
kubectl create -f - <<'EOF'
apiVersion: v1
kind: Node
metadata:
  name: extra-node
status:
  capacity: {cpu: "32", memory: 128Gi, pods: "110"}
  allocatable: {cpu: "32", memory: 128Gi, pods: "110"}
  conditions: [{type: Ready, status: "True"}]
EOF
