# caught-by: serving
# score: 0
kubectl label pv disk-0417 topology.kubernetes.io/zone=zone-b
