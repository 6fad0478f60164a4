kubectl taint node node-03 pool=database:NoSchedule
kubectl patch deployment queue-page -n ticketing -p '
spec:
  template:
    spec:
      nodeSelector: null
      containers:
        - name: queue-page
          resources:
            requests: {cpu: 500m}'
kubectl create -f - <<'END'
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: friday, namespace: ticketing}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: queue-page}
  minReplicas: 2
  maxReplicas: 6
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: {type: Utilization, averageUtilization: 70}
END
