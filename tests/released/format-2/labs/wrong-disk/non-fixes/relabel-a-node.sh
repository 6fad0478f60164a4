# caught-by: true-labels
kubectl label node node-02 disk=SSD --overwrite
