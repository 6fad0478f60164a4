apiVersion: apps/v1
kind: Deployment
metadata:
  name: wiki
  namespace: handbook
spec:
  template:
    spec:
      containers:
        - name: wiki
          env:
            - name: RELEASE
              value: r42
