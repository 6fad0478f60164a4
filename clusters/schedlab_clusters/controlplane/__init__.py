"""etcd and the Kubernetes servers: their programs, configuration, credentials and logs."""
