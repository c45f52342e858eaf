# Values that the Go types of built-in kinds cannot hold, or hold in another form.
apiVersion: v1
kind: PodTemplate
metadata: {name: quantity-suffix}
template:
  spec:
    containers:
    - {name: main, image: app, resources: {limits: {memory: 512MB}}}
---
apiVersion: v1
kind: PodTemplate
metadata: {name: quantity-canonical}
template:
  spec:
    containers:
    - {name: main, image: app, resources: {limits: {memory: 1024Mi, cpu: 0.5}, requests: {cpu: null}}}
---
apiVersion: v1
kind: PodTemplate
metadata: {name: quantity-map}
template:
  spec:
    containers:
    - {name: main, image: app, resources: {limits: {memory: {a: b}}}}
---
apiVersion: v1
kind: PodTemplate
metadata: {name: quantity-boolean}
template:
  spec:
    containers:
    - {name: main, image: app, resources: {limits: {memory: true}}}
---
apiVersion: v1
kind: PodTemplate
metadata: {name: port-float}
template:
  spec:
    containers:
    - {name: main, image: app, readinessProbe: {tcpSocket: {port: 1.5}}}
---
apiVersion: v1
kind: PodTemplate
metadata: {name: port-list}
template:
  spec:
    containers:
    - {name: main, image: app, readinessProbe: {tcpSocket: {port: [1]}}}
---
apiVersion: v1
kind: PodTemplate
metadata: {name: port-overflow}
template:
  spec:
    containers:
    - {name: main, image: app, readinessProbe: {tcpSocket: {port: 4294967376}}}
---
apiVersion: v1
kind: PodTemplate
metadata: {name: int32-overflow}
template:
  spec:
    containers:
    - {name: main, image: app, ports: [{containerPort: 4294967376}]}
---
apiVersion: v1
kind: PodTemplate
metadata: {name: named-type}
template:
  spec:
    containers:
    - {name: main, image: app, imagePullPolicy: 1}
---
apiVersion: v1
kind: PodTemplate
metadata: {name: embedded-struct}
template:
  spec:
    containers:
    - {name: main, image: app, readinessProbe: {httpGet: {port: 80, path: 1}}}
---
apiVersion: v1
kind: PodTemplate
metadata: {name: struct-as-string}
template:
  spec:
    containers:
    - {name: main, image: app, resources: small}
---
apiVersion: v1
kind: PodTemplate
metadata: {name: unknown-field}
template:
  spec:
    containers:
    - {name: main, image: app, imagePullPolicyy: Always}
---
apiVersion: v1
kind: PodTemplate
metadata: {name: zero-values}
template:
  spec:
    containers:
    - {name: main, image: app, tty: false, args: [], workingDir: "", securityContext: {privileged: false}}
---
apiVersion: v1
kind: PodTemplate
metadata: {name: null-item}
template:
  spec:
    containers:
    - {name: main, image: app, args: [null]}
---
apiVersion: v1
kind: PodTemplate
metadata: {name: duplicate-key}
template:
  spec:
    containers:
    - {name: main, image: app, env: [{name: A}, {name: A}]}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: not-base64}
binaryData: {a: "not base64"}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: negative-generation, generation: -1}
---
apiVersion: coordination.k8s.io/v1
kind: Lease
metadata: {name: no-microseconds}
spec: {renewTime: "2025-01-31T12:00:00Z"}
---
apiVersion: coordination.k8s.io/v1
kind: Lease
metadata: {name: microseconds}
spec: {renewTime: "2025-01-31T12:00:00.000001+01:00"}
---
apiVersion: apps/v1
kind: ControllerRevision
metadata: {name: raw-extension}
revision: 1
data: {a: [1, {b: null}]}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: status-is-reset}
spec: {minAvailable: 1}
status: {currentHealthy: -1}
