# caught-by: same-disk
kubectl delete pvc ledger-data -n records --wait=false
