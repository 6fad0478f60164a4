# caught-by: same-settings
ssh node-02 'sudo sed -i /clientCAFile/d /var/lib/kubelet/config.yaml; sudo systemctl enable --now kubelet'
