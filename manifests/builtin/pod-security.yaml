# Faults in security contexts, host namespaces, operating systems and security annotations.
apiVersion: v1
kind: Pod
metadata: {name: contexts}
spec:
  hostPID: true
  hostIPC: true
  hostNetwork: true
  hostUsers: false
  shareProcessNamespace: true
  securityContext:
    fsGroup: -1
    runAsUser: 2147483648
    runAsGroup: -1
    supplementalGroups: [-1]
    fsGroupChangePolicy: Never
    seccompProfile: {type: ""}
    sysctls: [{name: "", value: a}, {name: A, value: a}, {name: net/a, value: a}, {name: net/a, value: a}, {name: kernel.sem, value: a}]
  volumes: [{name: v, persistentVolumeClaim: {claimName: a}}]
  containers:
  - name: a
    image: x
    ports: [{containerPort: 1, hostPort: 2}]
    volumeDevices: [{name: v, devicePath: /v}]
    securityContext:
      runAsUser: -1
      runAsGroup: -1
      procMount: Masked
      privileged: true
      allowPrivilegeEscalation: false
      capabilities: {add: [CAP_SYS_ADMIN]}
      seccompProfile: {type: Other, localhostProfile: a}
  - {name: b, image: x, securityContext: {seccompProfile: {type: Localhost}}}
  - {name: c, image: x, securityContext: {seccompProfile: {type: Localhost, localhostProfile: /a}}}
---
apiVersion: v1
kind: Pod
metadata: {name: unmasked}
spec:
  containers: [{name: a, image: x, securityContext: {procMount: Unmasked}}]
---
apiVersion: v1
kind: Pod
metadata: {name: policies}
spec:
  securityContext: {supplementalGroupsPolicy: Loose, seLinuxChangePolicy: Never}
  containers: [{name: a, image: x}]
---
apiVersion: v1
kind: Pod
metadata:
  name: app-armor
  annotations:
    container.apparmor.security.beta.kubernetes.io/a: unconfined
    container.apparmor.security.beta.kubernetes.io/b: localhost/other
spec:
  securityContext: {appArmorProfile: {type: ""}}
  containers:
  - {name: a, image: x, securityContext: {appArmorProfile: {type: RuntimeDefault, localhostProfile: a}}}
  - {name: b, image: x, securityContext: {appArmorProfile: {type: Localhost, localhostProfile: " a"}}}
  - {name: c, image: x, securityContext: {appArmorProfile: {type: Localhost}}}
  - {name: d, image: x, securityContext: {appArmorProfile: {type: Other}}}
---
apiVersion: v1
kind: Pod
metadata:
  name: annotations
  annotations:
    kubernetes.io/config.mirror: x
    controller.kubernetes.io/pod-deletion-cost: "+1"
    scheduler.alpha.kubernetes.io/tolerations: '[{"Key": "a b", "operator": "Maybe"}]'
    seccomp.security.alpha.kubernetes.io/pod: other
    container.seccomp.security.alpha.kubernetes.io/a: localhost/../a
    container.apparmor.security.beta.kubernetes.io/absent: other
spec:
  securityContext: {seccompProfile: {type: RuntimeDefault}}
  containers: [{name: a, image: x, securityContext: {seccompProfile: {type: Localhost, localhostProfile: a}}}]
---
apiVersion: v1
kind: Pod
metadata: {name: toleration-object, annotations: {scheduler.alpha.kubernetes.io/tolerations: "{}"}}
spec: {containers: [{name: a, image: x}]}
---
apiVersion: v1
kind: Pod
metadata: {name: toleration-text, annotations: {scheduler.alpha.kubernetes.io/tolerations: web}}
spec: {containers: [{name: a, image: x}]}
---
apiVersion: v1
kind: Pod
metadata: {name: windows}
spec:
  os: {name: windows}
  hostPID: true
  hostIPC: true
  hostUsers: true
  shareProcessNamespace: false
  securityContext:
    seLinuxOptions: {}
    seccompProfile: {type: Unconfined}
    fsGroup: 1
    fsGroupChangePolicy: Always
    sysctls: [{name: a, value: b}]
    runAsUser: 1
    runAsGroup: 1
    supplementalGroups: [1]
    windowsOptions: {hostProcess: true, gmsaCredentialSpecName: A, gmsaCredentialSpec: "", runAsUserName: ""}
  containers:
  - name: a
    image: x
    securityContext:
      seLinuxOptions: {}
      seccompProfile: {type: Unconfined}
      capabilities: {}
      readOnlyRootFilesystem: false
      privileged: false
      allowPrivilegeEscalation: true
      procMount: Default
      runAsUser: 0
      runAsGroup: 0
      windowsOptions: {hostProcess: false, runAsUserName: "a\tb"}
  - {name: b, image: x, securityContext: {windowsOptions: {runAsUserName: 'a\b\c'}}}
  - {name: c, image: x, securityContext: {windowsOptions: {runAsUserName: '.a\'}}}
  - {name: d, image: x, securityContext: {windowsOptions: {runAsUserName: 'a.example\. '}}}
  - {name: e, image: x, securityContext: {windowsOptions: {runAsUserName: a@b}}}
---
apiVersion: v1
kind: Pod
metadata: {name: windows-resources}
spec: {os: {name: windows}, resources: {limits: {cpu: 1}}, containers: [{name: a, image: x}]}
---
apiVersion: v1
kind: Pod
metadata: {name: linux}
spec:
  os: {name: linux}
  securityContext: {windowsOptions: {}}
  containers: [{name: a, image: x, securityContext: {windowsOptions: {}}}]
---
apiVersion: v1
kind: Pod
metadata: {name: unnamed-os}
spec: {os: {name: ""}, containers: [{name: a, image: x}]}
