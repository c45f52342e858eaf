# LimitRange defaults and bounds. Each rejected object breaks one bound, since their order is random
apiVersion: v1
kind: LimitRange
metadata: {name: limits, namespace: limited}
spec:
  limits:
  - {type: Container, default: {cpu: 500m}, defaultRequest: {cpu: 250m}, min: {cpu: 100m}, max: {cpu: '1'}, maxLimitRequestRatio: {cpu: '4'}}
  - {type: Pod, max: {cpu: '2'}}
  - {type: PersistentVolumeClaim, min: {storage: 1Gi}, max: {storage: 2Gi}}
---
apiVersion: v1
kind: Pod
metadata: {name: defaulted, namespace: limited}
spec:
  containers: [{name: a, image: a}]
  initContainers: [{name: b, image: b}]
---
apiVersion: v1
kind: Pod
metadata: {name: default-below-request, namespace: limited}
spec:
  containers: [{name: a, image: a, resources: {requests: {cpu: 700m}}}]
---
apiVersion: v1
kind: Pod
metadata: {name: below-minimum, namespace: limited}
spec:
  containers: [{name: a, image: a, resources: {requests: {cpu: 50m}, limits: {cpu: 100m}}}]
---
apiVersion: v1
kind: Pod
metadata: {name: above-maximum, namespace: limited}
spec:
  containers: [{name: a, image: a, resources: {limits: {cpu: 1500m}}}]
---
apiVersion: v1
kind: Pod
metadata: {name: above-ratio, namespace: limited}
spec:
  containers: [{name: a, image: a, resources: {requests: {cpu: 150m}, limits: {cpu: '1'}}}]
---
apiVersion: v1
kind: Pod
metadata: {name: sidecar-counts, namespace: limited}
spec:
  containers: [{name: a, image: a, resources: {limits: {cpu: '1'}}}, {name: b, image: b, resources: {limits: {cpu: '1'}}}]
  initContainers: [{name: c, image: c, restartPolicy: Always}]
---
apiVersion: v1
kind: Pod
metadata: {name: other-namespace, namespace: default}
spec:
  containers: [{name: a, image: a, resources: {limits: {cpu: '8'}}}]
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: too-small, namespace: limited}
spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Mi}}}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: too-large, namespace: limited}
spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 3Gi}}}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: within, namespace: limited}
spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 2Gi}}}
