kubectl set resources deployment orders -n fulfilment --requests=cpu=200m
