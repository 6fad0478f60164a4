kubectl set image deployment/catalog -n webshop catalog=nginx:1.29-alpine
kubectl set resources deployment recommender -n webshop --requests=cpu=512m
kubectl create configmap pricing-config -n webshop --from-literal=currency=EUR
