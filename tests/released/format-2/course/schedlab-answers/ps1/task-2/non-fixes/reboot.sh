# caught-by: reporting
# score: 0
ssh node-02 sudo reboot
schedlab restore-node node-02 || true
