kubectl label node node-02 platform.test/node-pool=general
kubectl patch deployment payments-api -n payments-prod \
  -p '{"spec": {"template": {"spec": {"nodeSelector": {"platform.test/node-pool": "general"}}}}}'
