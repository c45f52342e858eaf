# LimitRanges and ResourceQuotas, with updates.
apiVersion: v1
kind: LimitRange
metadata: {name: types}
spec:
  limits:
  - {type: Other, max: {other: 1}}
  - {type: a b}
  - {type: Pod, default: {cpu: 1}, defaultRequest: {cpu: 1}, min: {pods: 1}}
  - {type: Pod}
  - {type: PersistentVolumeClaim}
---
apiVersion: v1
kind: LimitRange
metadata: {name: bounds}
spec:
  limits:
  - type: Container
    min: {cpu: 3, memory: 1Gi}
    max: {cpu: 1, memory: 2Gi}
    default: {cpu: 2, example.com/a: 2}
    defaultRequest: {cpu: 2500m, example.com/a: 1}
    maxLimitRequestRatio: {cpu: 100m, memory: 3}
---
apiVersion: v1
kind: LimitRange
metadata: {name: defaults}
spec: {limits: [{type: Container, max: {cpu: 1}, min: {memory: 1Mi, cpu: 100u}}]}
---
apiVersion: v1
kind: ResourceQuota
metadata: {name: scopes}
spec:
  hard: {storage: 1, other: 1, pods: 500m, cpu: -1}
  scopes: [Other, BestEffort, NotBestEffort, VolumeAttributesClass]
---
apiVersion: v1
kind: ResourceQuota
metadata: {name: selector}
spec:
  hard: {services: 1}
  scopeSelector:
    matchExpressions:
    - {scopeName: Terminating, operator: In}
    - {scopeName: NotTerminating, operator: Exists, values: [a]}
    - {scopeName: Other, operator: Other}
---
apiVersion: v1
kind: ResourceQuota
metadata: {name: a}
spec: {hard: {cpu: 2, limits.cpu: 1, requests.memory: 2Gi, limits.memory: 1Gi}, scopes: [Terminating]}
---
apiVersion: v1
kind: ResourceQuota
metadata: {name: a}
spec: {hard: {cpu: 2}}
