# Accepted pods and templates with warnings, or with fields that a disabled feature gate drops.
apiVersion: v1
kind: Pod
metadata:
  name: warnings.example
  annotations:
    scheduler.alpha.kubernetes.io/critical-pod: ""
    security.alpha.kubernetes.io/sysctls: ""
    security.alpha.kubernetes.io/unsafe-sysctls: ""
    seccomp.security.alpha.kubernetes.io/pod: unconfined
    container.seccomp.security.alpha.kubernetes.io/a: runtime/default
    container.apparmor.security.beta.kubernetes.io/a: unconfined
    pod.beta.kubernetes.io/init-containers: "[]"
spec:
  terminationGracePeriodSeconds: -1
  serviceAccountName: a
  nodeSelector: {beta.kubernetes.io/os: linux, node-role.kubernetes.io/master: ""}
  imagePullSecrets: [{name: ""}]
  overhead: {memory: 100m}
  affinity:
    nodeAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
        nodeSelectorTerms: [{matchExpressions: [{key: beta.kubernetes.io/arch, operator: Exists}]}]
      preferredDuringSchedulingIgnoredDuringExecution: [{weight: 1, preference: {matchExpressions: [{key: a, operator: In, values: [a b]}]}}]
    podAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: a}]}
    podAntiAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 1, podAffinityTerm: {topologyKey: a}}]}
  topologySpreadConstraints: [{maxSkew: 1, topologyKey: failure-domain.beta.kubernetes.io/zone, whenUnsatisfiable: DoNotSchedule}]
  hostAliases: [{ip: "2001:DB8::1"}]
  containers:
  - name: a
    image: x
    resources: {limits: {memory: 1500m, ephemeral-storage: 100m}}
    ports: [{name: http, containerPort: 80, hostIP: 1.2.3.4}, {containerPort: 81, hostPort: 81}, {containerPort: 82}]
  - name: b
    image: x
    ports: [{name: http, containerPort: 80, hostPort: 80}, {containerPort: 81, hostPort: 81, hostIP: 1.2.3.4}, {containerPort: 82}]
  volumes:
  - {name: a, photonPersistentDisk: {pdID: a}}
  - {name: b, gitRepo: {repository: a}}
  - {name: c, scaleIO: {gateway: a, system: a, volumeName: a, secretRef: {name: a}}}
  - {name: d, flocker: {datasetName: a}}
  - {name: e, storageos: {volumeName: a}}
  - {name: f, quobyte: {registry: "a:1", volume: a}}
  - {name: g, glusterfs: {endpoints: a, path: a}}
  - {name: h, cephfs: {monitors: [a]}}
  - {name: i, rbd: {monitors: [a], image: a}}
  - {name: j, ephemeral: {volumeClaimTemplate: {spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 100m}}}}}}
  - {name: k, configMap: {name: m, items: [{key: a, path: a/}, {key: b, path: a/b}]}}
  - {name: l, secret: {secretName: s, items: [{key: a, path: a}, {key: b, path: a}]}}
  - {name: m, downwardAPI: {items: [{path: a/b, fieldRef: {fieldPath: metadata.name}}, {path: a, fieldRef: {fieldPath: metadata.uid}}]}}
  - name: o
    projected:
      sources:
      - {}
      - serviceAccountToken: {path: a}
      - secret: {name: s, items: [{key: a, path: a/b}]}
      - clusterTrustBundle: {name: t, path: a/c}
---
apiVersion: v1
kind: PodTemplate
metadata: {name: template}
template:
  metadata: {annotations: {container.apparmor.security.beta.kubernetes.io/a: unconfined, pod.beta.kubernetes.io/init-containers: "[]"}}
  spec: {terminationGracePeriodSeconds: -1, containers: [{name: a, image: x}]}
---
apiVersion: v1
kind: PodTemplate
metadata: {name: pod-profile}
template:
  metadata: {annotations: {container.apparmor.security.beta.kubernetes.io/a: unconfined}}
  spec:
    securityContext: {appArmorProfile: {type: Unconfined}}
    containers: [{name: a, image: x}]
---
apiVersion: v1
kind: Pod
metadata: {name: gates-of-1-29, labels: {app: a}}
spec:
  hostUsers: false
  affinity: {podAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: a, labelSelector: {}, matchLabelKeys: [app]}]}}
  containers:
  - {name: a, image: x, securityContext: {procMount: Unmasked}, resizePolicy: [{resourceName: cpu, restartPolicy: NotRequired}]}
  - {name: b, image: x, lifecycle: {preStop: {exec: {command: [a]}}}}
---
apiVersion: v1
kind: Pod
metadata: {name: gates-of-1-32}
spec:
  resources: {limits: {cpu: 1}}
  securityContext: {supplementalGroupsPolicy: Strict, seLinuxChangePolicy: Recursive}
  resourceClaims: [{name: a, resourceClaimName: a}]
  volumes: [{name: image, image: {reference: x}}, {name: b}]
  containers:
  - name: a
    image: x
    resources: {claims: [{name: a}]}
    volumeMounts: [{name: image, mountPath: /a}, {name: b, mountPath: /b, recursiveReadOnly: Disabled}]
---
apiVersion: v1
kind: Pod
metadata: {name: gates-of-1-34}
spec:
  hostnameOverride: a
  volumes: [{name: a, projected: {sources: [{podCertificate: {signerName: a.b/c, keyType: ED25519, keyPath: a}}]}}]
  containers:
  - {name: a, image: x, lifecycle: {stopSignal: SIGTERM}, restartPolicy: Never, restartPolicyRules: [{action: Restart, exitCodes: {operator: In}}]}
---
apiVersion: v1
kind: Pod
metadata: {name: workload-reference}
spec: {workloadRef: {name: a, podGroup: a}, containers: [{name: a, image: x}]}
---
apiVersion: v1
kind: Pod
metadata: {name: gates-of-1-37}
spec:
  schedulingGroup: {podGroupName: a}
  evictionResponders: [{name: example.com/a}]
  volumes:
  - {name: a, emptyDir: {mode: 1}}
  - {name: b, secret: {secretName: a, defaultUser: 1, items: [{key: a, path: a, user: 1}]}}
  - {name: c, projected: {defaultUser: 1, sources: [{configMap: {name: a, items: [{key: a, path: a, user: 1}]}}]}}
  containers:
  - name: a
    image: x
    volumeMounts: [{name: a, mountPath: /a, bindMountOptions: [noexec]}]
    livenessProbe: {httpGet: {port: 1, protocol: HTTP2}}
    readinessProbe: {grpc: {port: 1, mode: TLS}}
