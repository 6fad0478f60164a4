ssh node-02 <<'END'
sudo -i
sed -i 's,clientCAFile:.*,clientCAFile: /etc/kubernetes/pki/ca.crt,' /var/lib/kubelet/config.yaml
systemctl enable kubelet
systemctl restart kubelet
END
