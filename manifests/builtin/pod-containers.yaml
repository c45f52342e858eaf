# Faults in containers: names, ports, environment, probes, lifecycle, restart and resize policies.
apiVersion: v1
kind: Pod
metadata: {name: basics}
spec:
  containers:
  - {name: A_b, image: " x", imagePullPolicy: Sometimes, terminationMessagePolicy: Logs}
  - name: ports
    ports:
    - {name: Bad_Name--, containerPort: 70000, hostPort: -1, protocol: ICMP}
    - {name: http, containerPort: 0}
    - {name: http, containerPort: 80, hostPort: 80}
    - {name: "1234567890123456", containerPort: 81, hostPort: 80}
  - {name: "", image: x}
  initContainers:
  - {name: ports, image: "x ", ports: [{containerPort: 1, hostPort: 1}, {containerPort: 2, hostPort: 1}]}
  - {name: probes, image: x, lifecycle: {}, livenessProbe: {}, readinessProbe: {}, startupProbe: {}}
  ephemeralContainers:
  - name: ports
    image: " x"
    targetContainerName: absent
    ports: [{containerPort: 1}]
    resources: {limits: {cpu: 1}}
    livenessProbe: {}
    lifecycle: {}
    restartPolicy: Always
    resizePolicy: [{resourceName: cpu, restartPolicy: NotRequired}]
    volumeMounts: [{name: v, mountPath: /a, subPath: a, subPathExpr: b}]
---
apiVersion: v1
kind: Pod
metadata: {name: no-containers}
---
apiVersion: v1
kind: Pod
metadata: {name: environment}
spec:
  containers:
  - name: c
    image: x
    env:
    - {name: ""}
    - {name: 1 a}
    - {name: a=b}
    - {name: ..a}
    - {name: A, valueFrom: {}}
    - {name: B, value: x, valueFrom: {fieldRef: {fieldPath: ""}}}
    - {name: C, valueFrom: {fieldRef: {apiVersion: v2, fieldPath: a}, secretKeyRef: {key: ""}}}
    - {name: D, valueFrom: {fieldRef: {fieldPath: spec.host}}}
    - {name: E, valueFrom: {fieldRef: {fieldPath: status.phase}}}
    - {name: F, valueFrom: {fieldRef: {fieldPath: "spec.nodeName['a']"}}}
    - {name: G, valueFrom: {fieldRef: {fieldPath: "metadata.labels['A.b/c']"}}}
    - {name: H, valueFrom: {fieldRef: {fieldPath: "metadata.annotations['A.b/C ']"}}}
    - {name: I, valueFrom: {fieldRef: {fieldPath: metadata.other}}}
    - {name: J, valueFrom: {resourceFieldRef: {resource: ""}}}
    - {name: K, valueFrom: {resourceFieldRef: {resource: limits.gpu}}}
    - {name: L, valueFrom: {resourceFieldRef: {resource: limits.cpu, divisor: 1k}}}
    - {name: M, valueFrom: {resourceFieldRef: {resource: requests.memory, divisor: 1m}}}
    - {name: "N", valueFrom: {resourceFieldRef: {resource: limits.ephemeral-storage, divisor: 2}}}
    - {name: O, valueFrom: {resourceFieldRef: {resource: limits.hugepages-2Mi, divisor: 2Mi}}}
    - {name: P, valueFrom: {configMapKeyRef: {name: A, key: a/b}}}
    envFrom:
    - {prefix: 1=}
    - {configMapRef: {}, secretRef: {name: A-}}
    - {configMapRef: {name: prefix-}}
---
apiVersion: v1
kind: Pod
metadata: {name: environment-files}
spec:
  volumes: [{name: secret, secret: {secretName: s}}]
  containers:
  - name: c
    image: x
    env:
    - {name: A, valueFrom: {fileKeyRef: {key: "", volumeName: "", path: ""}}}
    - {name: B, valueFrom: {fileKeyRef: {key: a=b, volumeName: A, path: ../a}}}
    - {name: C, valueFrom: {fileKeyRef: {key: a, volumeName: secret, path: a}}}
---
apiVersion: v1
kind: Pod
metadata: {name: probes}
spec:
  containers:
  - name: a
    image: x
    livenessProbe: {successThreshold: 2, initialDelaySeconds: -1, timeoutSeconds: -1, terminationGracePeriodSeconds: 0}
    readinessProbe: {exec: {}, httpGet: {port: 1}, tcpSocket: {port: 1}, grpc: {port: 1}, terminationGracePeriodSeconds: 1}
    startupProbe: {httpGet: {port: Bad, scheme: FTP, httpHeaders: [{name: a b, value: x}]}, successThreshold: -1}
    lifecycle: {postStart: {sleep: {seconds: 0}}, preStop: {sleep: {seconds: 31}}}
  - name: b
    image: x
    livenessProbe: {tcpSocket: {port: 0}, periodSeconds: -1, failureThreshold: -1}
    readinessProbe: {grpc: {port: 65536}}
    lifecycle: {postStart: {}, preStop: {tcpSocket: {port: "80"}, sleep: {seconds: 1}}}
  initContainers:
  - {name: sidecar, image: x, restartPolicy: Always, startupProbe: {}, lifecycle: {preStop: {}}}
---
apiVersion: v1
kind: Pod
metadata: {name: restart-policies}
spec:
  restartPolicy: Never
  containers:
  - {name: a, image: x, restartPolicy: Sometimes}
  - name: b
    image: x
    resizePolicy:
    - {resourceName: cpu, restartPolicy: RestartContainer}
    - {resourceName: cpu, restartPolicy: ""}
    - {resourceName: gpu, restartPolicy: Later}
    - {resourceName: "", restartPolicy: NotRequired}
  initContainers:
  - {name: c, image: x, restartPolicy: Sometimes, resizePolicy: [{resourceName: cpu, restartPolicy: RestartContainer}]}
---
apiVersion: v1
kind: Pod
metadata: {name: restart-rules}
spec:
  containers:
  - {name: a, image: x, restartPolicyRules: [{action: Stop}, {action: RestartAllContainers, exitCodes: {operator: Is}}]}
  - name: b
    image: x
    restartPolicy: Never
    restartPolicyRules: [&r {action: Restart, exitCodes: {operator: In, values: [1]}}, *r, *r, *r, *r, *r, *r, *r, *r, *r, *r, *r, *r, *r, *r, *r, *r, *r, *r, *r, *r]
  initContainers:
  - {name: c, image: x, restartPolicy: Always, restartPolicyRules: [{action: Stop}]}
  - {name: d, image: x, restartPolicyRules: [{action: Stop}]}
---
apiVersion: v1
kind: Pod
metadata: {name: resources}
spec:
  overhead: {cpu: -1, example.com/a: 100m}
  containers:
  - name: a
    image: x
    resources:
      limits: {cpu: 1, gpu: 1, storage: 1, a b: 1, requests.example.com/a: 1, example.com/a: 2, hugepages-2Mi: 3Mi, hugepages-x: 1}
      requests: {cpu: 1.0001, memory: -1Ki, example.com/a: 1, example.com/b: 0.5}
  - {name: b, image: x, resources: {limits: {hugepages-1Gi: 1Gi}}}
---
apiVersion: v1
kind: Pod
metadata: {name: pod-resources}
spec:
  resources: {limits: {cpu: 1, ephemeral-storage: 1, hugepages-2Mi: 2Mi}, requests: {memory: 1Mi}, claims: [{name: a}]}
  containers:
  - {name: a, image: x, resources: {limits: {cpu: 2, memory: 1Mi, hugepages-2Mi: 4Mi}}}
  initContainers:
  - {name: b, image: x, restartPolicy: Always, resources: {requests: {memory: 1Mi}}}
  - {name: c, image: x, resources: {requests: {memory: 2Mi}}}
---
apiVersion: v1
kind: Pod
metadata: {name: pod-requests-only}
spec:
  resources: {requests: {hugepages-2Mi: 2Mi, cpu: 1}}
  containers: [{name: a, image: x, resources: {limits: {cpu: 1, hugepages-2Mi: 2Mi}}}]
---
apiVersion: v1
kind: Pod
metadata: {name: resource-claims}
spec:
  resourceClaims:
  - {name: ""}
  - {name: A, resourceClaimName: A, resourceClaimTemplateName: B}
  - {name: gpu, resourceClaimName: a}
  containers:
  - {name: a, image: x, resources: {claims: [{name: ""}, {name: absent}, {name: gpu, request: A}]}}
---
apiVersion: v1
kind: Pod
metadata: {name: mirror-claims, annotations: {kubernetes.io/config.mirror: x}}
spec:
  resourceClaims: [{name: gpu}]
  containers: [{name: a, image: x}]
