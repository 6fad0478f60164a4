# caught-by: priced
# score: 0
kubectl create configmap pricing-config -n webshop --from-literal=currency=USD
