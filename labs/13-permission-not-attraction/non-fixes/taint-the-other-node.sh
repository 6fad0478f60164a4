# caught-by: nodes-as-they-were
kubectl taint node node-01 no-gpu=true:NoExecute
