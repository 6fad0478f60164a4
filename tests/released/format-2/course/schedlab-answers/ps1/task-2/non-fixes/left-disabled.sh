# caught-by: lasting
# score: 70
ssh node-01 cat /var/lib/kubelet/config.yaml | ssh node-02 sudo tee /var/lib/kubelet/config.yaml
ssh node-02 sudo systemctl restart kubelet
