# Starts a node's kubelet. Arguments: CPUs, kB of memory, further flags. Standard input: its kubeconfig.
set -eu
own=/run/schedlab cpus=/sys/devices/system/cpu
mkdir -p $own
cat > $own/kubeconfig.new

# A kubelet would report the whole computer, and can only be told to keep some back. So it is shown other hardware.
umount /proc/meminfo $cpus /sys/devices/system/node 2> /dev/null || true
rm -rf $own/cpu
mkdir -p $own/cpu $own/no-numa
# With no topology in these, the kubelet counts them, and does not try to confine pods to them.
for number in $(seq 0 $(($1 - 1))); do mkdir "$own/cpu/cpu$number"; done
for list in online possible present; do echo "0-$(($1 - 1))" > $own/cpu/$list; done
sed "s/^MemTotal:.*/MemTotal: $2 kB/" /proc/meminfo > $own/meminfo
mount --bind $own/meminfo /proc/meminfo
mount --bind $own/cpu $cpus
[ ! -d /sys/devices/system/node ] || mount --bind $own/no-numa /sys/devices/system/node

address=$(ip -4 -o address show dev eth0 | sed 's,.* inet \([^/]*\).*,\1,')
identity="--kubeconfig=$own/kubeconfig --bootstrap-kubeconfig= --rotate-certificates=false --node-ip=$address"
echo "KUBELET_KUBEADM_ARGS=\"$identity $3\"" > /var/lib/kubelet/kubeadm-flags.env
mv $own/kubeconfig.new $own/kubeconfig
touch $own/has-real-nodes
# A node that has just been switched on may not have its init system up yet.
for _ in $(seq 300); do systemctl restart kubelet && exit; sleep 0.1; done
exit 1
