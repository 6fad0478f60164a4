{apiVersion: v1, kind: Namespace, metadata: {name: shop}}
---
{apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: high}, value: 100}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: settings, namespace: shop}, data: {mode: plain}}
---
apiVersion: v1
kind: Pod
metadata:
  name: solo
  namespace: shop
  annotations:
    sim.schedlab.test/cpu-usage: 250m
    sim.schedlab.test/memory-usage: 64Mi
    sim.schedlab.test/log: A line of the log.
spec: {nodeName: node-01, containers: [{name: main, image: "nginx:1.29-alpine"}]}
---
apiVersion: batch/v1
kind: Job
metadata: {name: batch, namespace: shop}
spec:
  template:
    metadata: {annotations: {sim.schedlab.test/run-seconds: forever}}
    spec: {restartPolicy: Never, containers: [{name: main, image: "nginx:1.29-alpine"}]}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: web, namespace: shop}
spec: {minAvailable: 1, selector: {matchLabels: {app: web}}}
