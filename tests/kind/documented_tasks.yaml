# Pods in the shape of those in the tasks of the Kubernetes documentation, all on BusyBox.
apiVersion: v1
kind: ConfigMap
metadata: {name: special-config}
data: {SPECIAL_LEVEL: very, SPECIAL_TYPE: charm, game.properties: "enemies=aliens\nlives=3\n"}
---
apiVersion: v1
kind: Secret
metadata: {name: test-secret}
stringData: {username: my-app, password: "39528$vdg7Jb"}
---
apiVersion: v1
kind: Service
metadata: {name: my-db}
spec: {clusterIP: 10.96.0.77, ports: [{name: sql, port: 5432}]}
---
apiVersion: v1
kind: Pod
metadata:
  name: demo
  labels: {zone: us-est-coast, rack: rack-22}
  annotations: {build: two}
spec:
  terminationGracePeriodSeconds: 1
  hostAliases: [{ip: 127.0.0.1, hostnames: [foo.local, bar.local]}]
  initContainers:
    - name: install
      image: busybox:1.36
      command: [sh, -c, 'echo "<h1>made by $(hostname)</h1>" > /work-dir/index.html; echo installed']
      volumeMounts: [{name: workdir, mountPath: /work-dir}]
  containers:
    - name: main
      image: busybox:1.36
      command: [sleep, "3600"]
      resources: {requests: {cpu: 125m, memory: 32Mi}, limits: {cpu: 250m, memory: 64Mi}}
      lifecycle:
        postStart: {exec: {command: [/bin/sh, -c, echo Hello from the postStart handler > /tmp/message]}}
      envFrom: [{prefix: CONFIG_, configMapRef: {name: special-config}}]
      env:
        - {name: DEMO_GREETING, value: Hello from the environment}
        - {name: UNCHANGED_REFERENCE, value: "$(PROTOCOL)://$(SERVICE_IP)"}
        - {name: SERVICE_IP, value: 172.17.0.1}
        - {name: PROTOCOL, value: https}
        - {name: SERVICE_ADDRESS, value: "$(PROTOCOL)://$(SERVICE_IP)"}
        - {name: ESCAPED_REFERENCE, value: "$$(PROTOCOL)://$(SERVICE_IP)"}
        - {name: SECRET_USERNAME, valueFrom: {secretKeyRef: {name: test-secret, key: username}}}
        - {name: ABSENT, valueFrom: {configMapKeyRef: {name: absent, key: a, optional: true}}}
        - {name: MY_NODE_NAME, valueFrom: {fieldRef: {fieldPath: spec.nodeName}}}
        - {name: MY_POD_NAME, valueFrom: {fieldRef: {fieldPath: metadata.name}}}
        - {name: MY_POD_NAMESPACE, valueFrom: {fieldRef: {fieldPath: metadata.namespace}}}
        - {name: MY_POD_SERVICE_ACCOUNT, valueFrom: {fieldRef: {fieldPath: spec.serviceAccountName}}}
        - {name: MY_CPU_REQUEST, valueFrom: {resourceFieldRef: {resource: requests.cpu}}}
        - {name: MY_MEM_LIMIT, valueFrom: {resourceFieldRef: {resource: limits.memory}}}
      volumeMounts:
        - {name: workdir, mountPath: /html}
        - {name: workdir, mountPath: /read-only, readOnly: true}
        - {name: workdir, mountPath: /logs, subPathExpr: $(MY_POD_NAME)}
        - {name: config, mountPath: /etc/config}
        - {name: config, mountPath: /etc/level, subPath: SPECIAL_LEVEL}
        - {name: keys, mountPath: /etc/keys}
        - {name: secret, mountPath: /etc/secret-volume}
        - {name: podinfo, mountPath: /etc/podinfo}
        - {name: all-in-one, mountPath: /projected-volume}
  volumes:
    - {name: workdir, emptyDir: {}}
    - {name: config, configMap: {name: special-config}}
    - {name: keys, configMap: {name: special-config, items: [{key: SPECIAL_LEVEL, path: path/to/level}]}}
    - {name: secret, secret: {secretName: test-secret, defaultMode: 0400}}
    - name: podinfo
      downwardAPI:
        items:
          - {path: labels, fieldRef: {fieldPath: metadata.labels}}
          - {path: build, fieldRef: {fieldPath: "metadata.annotations['build']"}}
          - {path: cpu_limit, resourceFieldRef: {containerName: main, resource: limits.cpu, divisor: 1m}}
          - {path: mem_request, resourceFieldRef: {containerName: main, resource: requests.memory, divisor: 1Mi}}
    - name: all-in-one
      projected: {sources: [{secret: {name: test-secret}}, {configMap: {name: special-config}}]}
---
apiVersion: v1
kind: Pod
metadata: {name: counter}
spec:
  terminationGracePeriodSeconds: 1
  initContainers:
    - name: shipper
      image: busybox:1.36
      restartPolicy: Always
      command: [sh, -c, 'touch /var/log/1.log; tail -n+1 -F /var/log/1.log']
      volumeMounts: [{name: varlog, mountPath: /var/log}]
  containers:
    - name: count
      image: busybox:1.36
      command: [/bin/sh, -c, 'i=0; while true; do echo "$i: count" >> /var/log/1.log; echo "round $i"; i=$((i+1)); sleep 1; done']
      volumeMounts: [{name: varlog, mountPath: /var/log}]
  volumes: [{name: varlog, emptyDir: {}}]
---
apiVersion: v1
kind: Pod
metadata: {name: secure}
spec:
  terminationGracePeriodSeconds: 1
  hostname: busybox-1
  dnsPolicy: None
  dnsConfig: {nameservers: [192.0.2.1], searches: [my.dns.search.suffix], options: [{name: ndots, value: "2"}]}
  securityContext: {runAsUser: 1000, runAsGroup: 3000, fsGroup: 2000, supplementalGroups: [4000]}
  containers:
    - name: main
      image: busybox:1.36
      command: [sh, -c, sleep 1h]
      workingDir: /data/demo
      volumeMounts: [{name: data, mountPath: /data/demo}]
    - name: locked
      image: busybox:1.36
      command: [sh, -c, sleep 1h]
      securityContext: {readOnlyRootFilesystem: true, runAsUser: 0}
  volumes: [{name: data, emptyDir: {}}]
---
apiVersion: v1
kind: Pod
metadata: {name: command-demo}
spec:
  restartPolicy: Never
  containers:
    - {name: print, image: busybox:1.36, command: [hostname]}
    - name: echo
      image: busybox:1.36
      env: [{name: MESSAGE, value: hello world}]
      command: [/bin/echo]
      args: [$(MESSAGE), $(UNSET), $MESSAGE]
    - {name: last-words, image: busybox:1.36, command: [sh, -c, 'sleep 1 && echo Sleep expired > /dev/termination-log']}
    - name: fails
      image: busybox:1.36
      terminationMessagePolicy: FallbackToLogsOnError
      command: [sh, -c, 'for i in 9 8 7; do echo $i; done; exit 42']
