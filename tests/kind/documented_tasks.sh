# One command line on each line, after the tasks of the Kubernetes documentation. They run in order.
# Get a shell to a running container
kubectl exec demo -c main -- ls /html
kubectl exec demo -c main -- cat /html/index.html
kubectl exec demo -c main -- sh -c "echo 'Hello shell demo' > /html/index.html"
kubectl exec demo -c main -- cat /read-only/index.html
kubectl exec demo -c main -- hostname
kubectl exec demo -c main -- pwd
kubectl exec demo -c main -- id -u
kubectl exec demo -c main -- sh -c 'exit 7'
kubectl exec demo -c main -- cat /no/such/file
kubectl exec demo -c main -- ls /no/such/folder
kubectl exec demo -c main -- bash 2> /dev/null
kubectl exec demo -c main -- sh -c 'curl localhost'
kubectl exec demo -c main -- 'ls /' 2> /dev/null
kubectl exec demo -c absent -- ls
echo 'cd /etc/config; for f in SPECIAL*; do echo "$f=$(cat $f)"; done; exit 3' | kubectl exec -i demo -c main -- sh
printf 'b\na\n' | kubectl exec -i demo -c main -- sort
echo saved | kubectl exec -i demo -c main -- sh -c 'cat > /tmp/saved; wc -c < /tmp/saved'
kubectl exec demo -c main -- timeout 1 sleep 5
kubectl exec demo -c main -- wget -qO- http://127.0.0.1:81
# Define environment variables, and dependent ones
kubectl exec demo -c main -- sh -c 'echo $DEMO_GREETING'
kubectl exec demo -c main -- env | grep -E 'REFERENCE|SERVICE_ADDRESS' | sort
kubectl exec demo -c main -- env | grep ^MY_DB | sort
kubectl exec demo -c main -- env | grep ^KUBERNETES | sort
kubectl exec demo -c main -- sh -c 'echo "${ABSENT-not set}"'
# Expose pod information through variables and files
kubectl exec demo -c main -- env | grep -E '^MY_(POD|NODE|CPU|MEM)' | sort
kubectl exec demo -c main -- cat /etc/podinfo/labels
kubectl exec demo -c main -- cat /etc/podinfo/build
kubectl exec demo -c main -- cat /etc/podinfo/cpu_limit /etc/podinfo/mem_request
kubectl exec demo -c main -- readlink /etc/podinfo/labels
# Configure a pod to use a ConfigMap
kubectl exec demo -c main -- env | grep ^CONFIG_SPECIAL | sort
kubectl exec demo -c main -- ls /etc/config/
kubectl exec demo -c main -- cat /etc/config/game.properties
kubectl exec demo -c main -- grep -c = /etc/config/game.properties
kubectl exec demo -c main -- cat /etc/keys/path/to/level
kubectl exec demo -c main -- cat /etc/level
kubectl exec demo -c main -- touch /etc/config/new
kubectl exec demo -c main -- sh -c 'echo x > /etc/level'
# Distribute credentials with Secrets, and a projected volume
kubectl exec demo -c main -- ls /etc/secret-volume
kubectl exec demo -c main -- sh -c 'echo "$( cat /etc/secret-volume/password )"'
kubectl exec demo -c main -- /bin/sh -c 'echo $SECRET_USERNAME'
kubectl exec demo -c main -- sh -c 'ls -lL /etc/secret-volume/username | cut -c1-10'
kubectl exec demo -c main -- ls /projected-volume/
# Access the API from a pod
kubectl exec demo -c main -- ls /var/run/secrets/kubernetes.io/serviceaccount
kubectl exec demo -c main -- cat /var/run/secrets/kubernetes.io/serviceaccount/namespace
kubectl exec demo -c main -- head -1 /var/run/secrets/kubernetes.io/serviceaccount/ca.crt
kubectl auth whoami --kubeconfig /dev/null --server "$SERVER" --insecure-skip-tls-verify --token "$(kubectl exec demo -c main -- cat /var/run/secrets/kubernetes.io/serviceaccount/token)" -o jsonpath='{.status.userInfo.username}'
# Volumes
kubectl exec demo -c main -- sh -c 'echo Hello > /logs/hello.txt; ls /html; cat /html/demo/hello.txt'
kubectl exec demo -c main -- rm /read-only/index.html
kubectl exec demo -c main -- mkdir /read-only/folder
kubectl exec demo -c main -- find /html -type f | sort
# Init containers and lifecycle hooks
kubectl logs demo -c install
kubectl exec demo -c main -- cat /tmp/message
# DNS and hosts
kubectl exec demo -c main -- sh -c 'grep -v ^search /etc/resolv.conf; grep ^search /etc/resolv.conf | cut -d" " -f1-4'
kubectl exec demo -c main -- grep -v demo /etc/hosts
kubectl exec secure -c main -- cat /etc/resolv.conf
kubectl exec secure -c main -- hostname
# Configure a security context
kubectl exec secure -c main -- id
kubectl exec secure -c main -- id -u
kubectl exec secure -c main -- whoami
kubectl exec secure -c main -- sh -c 'pwd; echo hello > testfile; cat /data/demo/testfile'
kubectl exec secure -c main -- touch /etc/file
kubectl exec secure -c locked -- touch /tmp/file
# Logging with a sidecar
kubectl logs counter -c count | head -2
kubectl logs counter -c shipper | head -2
kubectl exec counter -c shipper -- head -n 2 /var/log/1.log
kubectl logs counter -c count --limit-bytes 7
kubectl logs counter -c count --previous
# Define a command and arguments, and determine the reason for a failure
kubectl logs command-demo -c print
kubectl logs command-demo -c echo
kubectl logs command-demo -c fails --tail 2
kubectl get pod command-demo -o go-template='{{range .status.containerStatuses}}{{.name}} {{.state.terminated.exitCode}} {{.state.terminated.message}};{{end}}'
kubectl exec command-demo -c print -- ls
# Copy files
printf 'one\0\377' > file && kubectl cp file demo:/tmp/file -c main && kubectl exec demo -c main -- md5sum /tmp/file
kubectl cp demo:/tmp/file back -c main &> /dev/null && cmp file back
mkdir -p folder/inner && echo a > folder/inner/a && kubectl cp folder demo:/tmp/ -c main && kubectl exec demo -c main -- cat /tmp/folder/inner/a
kubectl exec demo -c main -- tar cf - -C /tmp folder | tar tf - | sort
# Run a pod once, and debug a running one
kubectl run once --image=busybox:1.36 --restart=Never --rm -i --quiet --env=A=b --command -- sh -c 'sleep 3; echo $A; exit 4' < /dev/null
echo 'echo $((6 * 7))' | kubectl run shell --image=busybox:1.36 --restart=Never --rm -i --quiet --command -- sh
(echo 'hostname; ls /html'; sleep 5; echo 'exit 1'; sleep 2) | kubectl debug demo -c debugger -i --quiet --image=busybox:1.36 --profile=general -- sh
kubectl wait pod demo --for=jsonpath='{.status.ephemeralContainerStatuses[0].state.terminated.exitCode}'=1
