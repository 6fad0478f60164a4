# caught-by: pool-labels
# score: 70
kubectl patch deployment payments-api -n payments-prod \
  -p '{"spec": {"template": {"spec": {"nodeSelector": {"platform.test/node-pool": "general"}}}}}'
