apiVersion: apps/v1
kind: Deployment
metadata: {name: web, namespace: shop}
spec:
  replicas: 2
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      priorityClassName: high
      nodeSelector: {disk: ssd}
      tolerations: [{key: brief, operator: Exists, effect: NoExecute, tolerationSeconds: 60}]
      containers:
        - name: main
          image: nginx:1.29-alpine
          env: [{name: MODE, valueFrom: {configMapKeyRef: {name: settings, key: mode}}}]
          resources: {requests: {cpu: 100m, memory: 128Mi}}
