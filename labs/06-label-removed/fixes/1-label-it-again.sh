kubectl label node node-02 disk=nvme
