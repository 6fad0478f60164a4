# caught-by: own-pod
# score: 60
kubectl uncordon node-03
kubectl create -f - <<'END'
apiVersion: v1
kind: Pod
metadata: {name: hello, namespace: tour}
spec:
  nodeName: node-01
  containers:
    - {name: hello, image: 'nginx:1.29-alpine'}
END
