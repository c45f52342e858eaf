# Pod Security by level, pinned version and mode
apiVersion: v1
kind: Namespace
metadata: {name: baseline, labels: {pod-security.kubernetes.io/enforce: baseline}}
---
apiVersion: v1
kind: Namespace
metadata: {name: restricted, labels: {pod-security.kubernetes.io/enforce: restricted}}
---
apiVersion: v1
kind: Namespace
metadata: {name: pinned, labels: {pod-security.kubernetes.io/enforce: restricted, pod-security.kubernetes.io/enforce-version: v1.18}}
---
apiVersion: v1
kind: Namespace
metadata: {name: warned, labels: {pod-security.kubernetes.io/warn: restricted}}
---
apiVersion: v1
kind: Namespace
metadata: {name: invalid, labels: {pod-security.kubernetes.io/enforce: strict, pod-security.kubernetes.io/warn-version: v1.01}}
---
apiVersion: v1
kind: Pod
metadata: {name: violates-most, namespace: baseline, annotations: {container.apparmor.security.beta.kubernetes.io/a: unconfined, seccomp.security.alpha.kubernetes.io/pod: unconfined}}
spec:
  hostNetwork: true
  hostPID: true
  securityContext:
    runAsUser: 0
    seccompProfile: {type: Unconfined}
    seLinuxOptions: {type: container_engine_t, user: a}
    sysctls: [{name: kernel.msgmax, value: '1'}]
  volumes: [{name: a, hostPath: {path: /a}}, {name: b, nfs: {server: a, path: /a}}, {name: c, emptyDir: {}}]
  containers:
  - name: a
    image: a
    ports: [{containerPort: 80}, {containerPort: 443}]
    livenessProbe: {httpGet: {host: a.example.com, port: 80}}
    securityContext: {privileged: true, runAsNonRoot: false, capabilities: {add: [NET_RAW, CHOWN]}}
  - {name: b, image: b, securityContext: {seLinuxOptions: {role: a}}}
---
apiVersion: v1
kind: Pod
metadata: {name: violates-most, namespace: restricted, annotations: {container.apparmor.security.beta.kubernetes.io/a: unconfined, seccomp.security.alpha.kubernetes.io/pod: unconfined}}
spec:
  hostNetwork: true
  hostPID: true
  securityContext:
    runAsUser: 0
    seccompProfile: {type: Unconfined}
    seLinuxOptions: {type: container_engine_t, user: a}
    sysctls: [{name: kernel.msgmax, value: '1'}]
  volumes: [{name: a, hostPath: {path: /a}}, {name: b, nfs: {server: a, path: /a}}, {name: c, emptyDir: {}}]
  containers:
  - name: a
    image: a
    ports: [{containerPort: 80}, {containerPort: 443}]
    livenessProbe: {httpGet: {host: a.example.com, port: 80}}
    securityContext: {privileged: true, runAsNonRoot: false, capabilities: {add: [NET_RAW, CHOWN]}}
  - {name: b, image: b, securityContext: {seLinuxOptions: {role: a}}}
---
apiVersion: v1
kind: Pod
metadata: {name: violates-most, namespace: pinned, annotations: {container.apparmor.security.beta.kubernetes.io/a: unconfined, seccomp.security.alpha.kubernetes.io/pod: unconfined}}
spec:
  hostNetwork: true
  hostPID: true
  securityContext:
    runAsUser: 0
    seccompProfile: {type: Unconfined}
    seLinuxOptions: {type: container_engine_t, user: a}
    sysctls: [{name: kernel.msgmax, value: '1'}]
  volumes: [{name: a, hostPath: {path: /a}}, {name: b, nfs: {server: a, path: /a}}, {name: c, emptyDir: {}}]
  containers:
  - name: a
    image: a
    ports: [{containerPort: 80}, {containerPort: 443}]
    livenessProbe: {httpGet: {host: a.example.com, port: 80}}
    securityContext: {privileged: true, runAsNonRoot: false, capabilities: {add: [NET_RAW, CHOWN]}}
  - {name: b, image: b, securityContext: {seLinuxOptions: {role: a}}}
---
apiVersion: v1
kind: Pod
metadata: {name: plain, namespace: baseline}
spec:
  containers: [{name: a, image: a}]
---
apiVersion: v1
kind: Pod
metadata: {name: newer-sysctls, namespace: baseline}
spec:
  containers: [{name: a, image: a}]
  securityContext: {sysctls: [{name: net.ipv4.tcp_rmem, value: '1'}, {name: net.ipv4.tcp_notsent_lowat, value: '1'}]}
---
apiVersion: v1
kind: Pod
metadata: {name: plain, namespace: restricted}
spec:
  containers: [{name: a, image: a}]
---
apiVersion: v1
kind: Pod
metadata: {name: windows, namespace: restricted}
spec:
  containers: [{name: a, image: a}]
  os: {name: windows}
  securityContext: {runAsNonRoot: true}
---
apiVersion: v1
kind: Pod
metadata: {name: user-namespace, namespace: restricted}
spec:
  hostUsers: false
  containers: [{name: a, image: a, securityContext: {runAsUser: 0}}]
---
apiVersion: v1
kind: Pod
metadata: {name: hardened, namespace: restricted}
spec:
  securityContext: {runAsNonRoot: true, seccompProfile: {type: RuntimeDefault}}
  containers: [{name: a, image: a, securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}}]
---
apiVersion: v1
kind: Pod
metadata: {name: plain, namespace: warned}
spec:
  containers: [{name: a, image: a}]
---
apiVersion: v1
kind: Pod
metadata: {name: before-the-label, namespace: default}
spec:
  containers: [{name: a, image: a}]
  hostIPC: true
---
apiVersion: v1
kind: Namespace
metadata: {name: default, labels: {pod-security.kubernetes.io/enforce: baseline}}
---
apiVersion: v1
kind: Pod
metadata: {name: after-the-label, namespace: default}
spec:
  containers: [{name: a, image: a}]
  hostIPC: true
