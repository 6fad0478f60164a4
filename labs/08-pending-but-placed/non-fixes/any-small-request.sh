# caught-by: recommending
# score: 0
kubectl set resources deployment recommender -n webshop --requests=cpu=1m
