kubectl label node node-01 node-02 platform.test/node-pool=general --overwrite
manifest=$(kubectl get deployment payments-api -n payments-prod -o yaml)
kubectl delete deployment payments-api -n payments-prod
echo "$manifest" | sed 's/node-pool: payments$/node-pool: general/' | kubectl create -f -
