apiVersion: v1
kind: Pod
metadata:
  name: migrate
  namespace: legacy
spec:
  nodeName: node-01
  containers:
    - name: migrate
      image: nginx:1.29-alpine
      resources:
        requests:
          cpu: '1'
          memory: 256Mi
