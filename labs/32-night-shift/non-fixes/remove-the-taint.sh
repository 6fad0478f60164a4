# caught-by: nodes-as-they-were
kubectl taint node gpu-node-1 sku-
