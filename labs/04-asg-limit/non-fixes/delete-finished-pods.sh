# caught-by: running
# score: 0
kubectl delete pods -n data-eng --field-selector status.phase=Succeeded --wait=false
