ssh node-02 sudo cp /etc/kubernetes/pki/ca.crt /etc/kubernetes/pki/client-ca.crt
ssh node-02 'sudo systemctl enable kubelet && sudo reboot'
