# caught-by: nodes-as-they-were
kubectl delete node node-02
