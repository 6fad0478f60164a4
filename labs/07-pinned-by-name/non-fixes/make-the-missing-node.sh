# caught-by: nodes-as-they-were
kubectl create -f - <<'END'
apiVersion: v1
kind: Node
metadata: {name: node-00}
END
