# caught-by: serving
# score: 0
kubectl patch deployment handbook -n helpdesk -p '
spec:
  template:
    spec:
      volumes:
        - {name: everything, emptyDir: {}}
      containers:
        - name: nginx
          volumeMounts:
            - {name: everything, mountPath: /}'
