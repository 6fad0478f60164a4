# caught-by: nodes-as-they-were
kubectl label node node-02 topology.kubernetes.io/zone=zone-b --overwrite
