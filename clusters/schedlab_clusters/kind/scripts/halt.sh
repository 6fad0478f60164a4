# Stops a node's kubelet and its pods, other than the control plane's own.
set -eu
mkdir -p /run/schedlab /etc/systemd/system/kubelet.service.d
gate=/etc/systemd/system/kubelet.service.d/schedlab.conf
if [ ! -e $gate ]; then
  # After a restart of the node, the kubelet waits for boot.sh.
  printf '[Unit]\nConditionPathExists=/run/schedlab/kubeconfig\nStartLimitIntervalSec=0\n' > $gate
  systemctl daemon-reload
fi
systemctl stop kubelet
rm -f /run/schedlab/has-real-nodes
# The kubelet's log is about the lab that has ended.
journalctl --quiet --rotate --vacuum-size=1 || echo "The journal was not emptied" >&2

ctr() { command ctr --namespace=k8s.io "$@"; }
static=$(ctr containers list --quiet \
  'labels."io.kubernetes.pod.namespace"==kube-system,labels."io.kubernetes.pod.name"~="^(etcd|kube-apiserver|kube-controller-manager|kube-scheduler)-"')
for task in $(ctr tasks list --quiet); do
  case $static in *"$task"*) ;; *) ctr tasks kill --signal=KILL --all "$task" 2> /dev/null || true & ;; esac
done
wait
# kindnet wrote this while the node had no range of pod addresses. Until it writes another, the node is not Ready.
grep -ls '"subnet": ""' /etc/cni/net.d/* | xargs -r rm
