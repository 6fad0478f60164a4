# Lets node-network (which uses the kubelet's identity) watch all nodes.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: lab-node-network}
rules: [{apiGroups: [""], resources: [nodes], verbs: [list, watch]}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: lab-node-network}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: lab-node-network}
subjects: [{apiGroup: rbac.authorization.k8s.io, kind: Group, name: "system:nodes"}]
---
# It does nothing but take the room that the official image's kindnet does.
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: kindnet, namespace: kube-system}
spec:
  selector: {matchLabels: {app: kindnet}}
  template:
    metadata: {labels: {app: kindnet}}
    spec:
      hostNetwork: true
      priorityClassName: system-node-critical
      tolerations: [{operator: Exists}]
      containers:
        - name: kindnet-cni
          image: localhost/pause:test
          resources: {requests: {cpu: 100m, memory: 50Mi}}
