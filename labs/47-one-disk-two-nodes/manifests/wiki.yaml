apiVersion: apps/v1
kind: Deployment
metadata:
  name: wiki
  namespace: handbook
spec:
  replicas: 1
  selector:
    matchLabels:
      app: wiki
  template:
    metadata:
      labels:
        app: wiki
    spec:
      volumes:
        - name: data
          persistentVolumeClaim:
            claimName: wiki-data
      containers:
        - name: wiki
          image: nginx:1.29-alpine
          env:
            - name: RELEASE
              value: r41
          resources:
            requests:
              cpu: "1"
              memory: 2Gi
          volumeMounts:
            - name: data
              mountPath: /usr/share/nginx/html
