format: 1
title: The change that did not arrive
topics: [maintenance and recovery, ConfigMaps, subPath, kubectl exec]
style: incident
level: intermediate
cka: true
minutes: 15

story: |
  Yesterday the ConfigMap `settings` in namespace `bakery` got new opening hours, new prices and a new payment host. The values in it are correct. Today `website` shows the new hours and the old prices, and `orders` still calls the old payment host.

  Prices will change every morning from now on, and nobody wants to restart pods for that. The payment host changes rarely. Customers are ordering now.

layout:
  nodes:
    - {name: control-plane, control-plane: true, cpu: 2, memory: 4Gi}
    - {name: node-01}
    - {name: node-02}

stage:
  - apply: manifests/bakery.yaml
  - wait:
      - {check: ready, workload: bakery/deployment/orders}
      - {check: ready, workload: bakery/deployment/website}
  - patch: manifests/new-settings.yaml

symptom:
  - {check: has-variable, workload: bakery/deployment/orders, name: PAYMENT_HOST, equal: pay-old.example}
  - {check: has-file, workload: bakery/deployment/website, path: /usr/share/nginx/html/shop/prices.txt, contains: bread 300}

goals:
  - id: payments
    title: Every pod of `orders` is ready and has the new host in `PAYMENT_HOST`, which still comes from the same key of `settings`
    points: 35
    checks:
      - {check: ready, workload: bakery/deployment/orders}
      - {check: has-variable, workload: bakery/deployment/orders, name: PAYMENT_HOST, equal: pay-new.example}
      - check: python
        call: checks.py:takes_variable
        arguments: {namespace: bakery, deployment: orders, variable: PAYMENT_HOST, config_map: settings, key: payment-host}
        look-at: kubectl describe deployment orders -n bakery
  - id: today
    title: Every pod of `website` is ready and has the new prices in `/usr/share/nginx/html/shop/prices.txt`
    points: 25
    checks:
      - {check: ready, workload: bakery/deployment/website}
      - check: has-file
        workload: bakery/deployment/website
        path: /usr/share/nginx/html/shop/prices.txt
        equal: "bread 340\ncake 1350"
  - id: tomorrow
    title: When the prices in `settings` change again, the kubelet itself updates that file in the running pods
    points: 40
    checks:
      - {check: ready, workload: bakery/deployment/website}
      - check: python
        call: checks.py:follows_key
        arguments:
          namespace: bakery
          deployment: website
          path: /usr/share/nginx/html/shop/prices.txt
          config_map: settings
          key: prices.txt
        look-at: kubectl describe deployment website -n bakery

guards:
  - id: true-values
    title: "`settings` keeps the new prices and the new payment host"
    checks:
      - check: fields
        object: bakery/configmap/settings
        equal: {data.payment-host: pay-new.example, data.prices.txt: "bread 340\ncake 1350\n"}
  - id: other-pages
    title: "`website` keeps its home page, and still gets `about/hours.txt` from `settings` as it does now"
    checks:
      - check: python
        call: checks.py:follows_key
        arguments:
          namespace: bakery
          deployment: website
          path: /usr/share/nginx/html/about/hours.txt
          config_map: settings
          key: hours.txt
        look-at: kubectl describe deployment website -n bakery
      - {check: has-file, workload: bakery/deployment/website, path: /usr/share/nginx/html/index.html, contains: Welcome to nginx}
  - id: open
    title: Each Deployment has at least one ready pod at all times
    checks:
      - {check: stays-ready, workload: bakery/deployment/orders, at-least: 1}
      - {check: stays-ready, workload: bakery/deployment/website, at-least: 1}
  - {preset: same-work, workloads: [bakery/deployment/orders, bakery/deployment/website]}

hints:
  - >-
    The three values take three different ways into a container, and only one of them has arrived. Compare
    `Environment` and `Mounts` in `kubectl describe deployment -n bakery`.
  - >-
    A container gets its variables once, when it starts. A mount with `subPath` is also made once. The kubelet updates
    only a ConfigMap volume that is mounted as a whole folder.
  - >-
    Run `kubectl rollout restart` for `orders`. In the template of `website`, remove `subPath` from the mount of the
    prices, and make its `mountPath` the folder that holds the file.

debrief: |
  **What was wrong.** A change to a ConfigMap restarts nothing, because no pod template changes. What a running container
  sees depends on how it gets the value:

  | The value comes as | After a change |
  | --- | --- |
  | a variable, from `env` or `envFrom` | it stays old until the container starts again |
  | a file that is mounted with `subPath` | it stays old until the container starts again |
  | a file in a mounted folder | the kubelet updates it, usually within about a minute |

  **Why the fix works.** `kubectl rollout restart` changes an annotation in the template. The Deployment then replaces its
  pods a few at a time, and each new container reads the ConfigMap. Deleting the pods one by one works too, if you wait
  for each replacement.

  The kubelet writes each version of a ConfigMap into a new folder, and then moves the link `..data` to it. A container
  that mounts the whole volume follows the link. A `subPath` mount holds the file that the link led to at the start. A
  `projected` volume is updated like a ConfigMap volume, and can put several sources in one folder.

  A new file helps only if the program reads it again. nginx reads a page for each request, but reads its own
  configuration only at a start or a reload.

  **Tempting wrong fixes.**

  - *Restart both Deployments, and stop there.* The prices are right until tomorrow morning.
  - *Write the new value into the template, or into a second ConfigMap.* The next change to `settings` is then ignored,
    even after a restart.
  - *Edit the file with `kubectl exec`.* A ConfigMap volume is read-only. In another volume, such as an `emptyDir`, the
    edit is lost with the pod.
  - *Mount the ConfigMap over `/usr/share/nginx/html`.* A mount hides what the image has in that folder, here the home
    page. That is the usual reason why people choose `subPath`.
  - *Delete all the pods at once.* Nothing serves until their replacements are ready.

  **In the exam.** After you edit a ConfigMap or a Secret, look inside a pod before you go on.

  ```
  kubectl describe deployment NAME -n NAMESPACE    # Environment, Mounts
  kubectl rollout restart deployment NAME -n NAMESPACE
  kubectl rollout status deployment NAME -n NAMESPACE
  kubectl exec deploy/NAME -n NAMESPACE -- printenv VARIABLE
  kubectl exec deploy/NAME -n NAMESPACE -- cat PATH
  ```

questions:
  restart:
    ask: You change a ConfigMap that a Deployment's pods use. What does the Deployment do?
    choices:
      - say: It starts a rollout
        because: Only a change to the pod template starts a rollout. The template has the ConfigMap's name, not its content.
      - say: It restarts the containers in the same pods
        because: A Deployment never restarts a container. The kubelet does, but not for a change to a ConfigMap.
      - say: Nothing
        right: true
        because: The pod template has not changed, so the Deployment has nothing to do.
  one-pod:
    ask: Nobody fixes `orders`. Tonight one of its two pods is evicted and replaced. Which payment host do the pods call?
    choices:
      - say: Both call the old host
        because: The new pod's container reads the ConfigMap as it is tonight. The ReplicaSet keeps no copy of the value.
      - say: One calls the old host, and one the new host
        right: true
        because: Each container keeps the value from its own start. So pods of one template can have different settings.
      - say: Both call the new host
        because: The other pod's container has not started again, so it keeps its value.

variants:
  bakery: [pastry-#, corner-shop-#]
  orders: [checkout, basket]
  website: [storefront, frontend]
  pay-new: [pay-east, pay-north]
  "340": ["360", "385"]
