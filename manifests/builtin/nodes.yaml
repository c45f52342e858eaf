# Nodes, with updates.
apiVersion: v1
kind: Node
metadata: {name: invalid, annotations: {scheduler.alpha.kubernetes.io/taints: '[{"key": "a b"}]', scheduler.alpha.kubernetes.io/preferAvoidPods: '{"preferAvoidPods": [{}, {"podSignature": {"podController": {"controller": false}}}]}'}}
spec:
  taints: [{key: a, value: a b, effect: Other}, {key: b, effect: NoSchedule}, {key: b, effect: NoSchedule}]
  podCIDRs: [10.0.0.0/24, x]
status:
  capacity: {cpu: -1, pods: 500m}
---
apiVersion: v1
kind: Node
metadata: {name: annotations, annotations: {scheduler.alpha.kubernetes.io/taints: '[{"key": 1}]', scheduler.alpha.kubernetes.io/preferAvoidPods: x}}
---
apiVersion: v1
kind: Node
metadata: {name: swap}
status: {nodeInfo: {swap: {capacity: 0}}}
---
apiVersion: v1
kind: Node
metadata: {name: features}
status: {declaredFeatures: [B, A, a]}
---
apiVersion: v1
kind: Node
metadata: {name: a}
spec: {podCIDR: 10.0.0.0/24, podCIDRs: [10.1.0.0/24], providerID: a, externalID: a, configSource: {configMap: {name: a}}}
---
apiVersion: v1
kind: Node
metadata: {name: a}
spec: {podCIDRs: [10.2.0.0/24, 10.3.0.0/24], podCIDR: 10.2.0.0/24, providerID: b, externalID: b}
---
apiVersion: v1
kind: Node
metadata: {name: a}
spec: {podCIDR: 10.4.0.0/24}
---
apiVersion: v1
kind: Node
metadata: {name: host-bits}
spec: {podCIDR: 10.0.0.1/24}
