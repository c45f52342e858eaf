# PodDisruptionBudgets, PriorityClasses, RuntimeClasses and Leases, with updates.
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: invalid}
spec: {minAvailable: '1', maxUnavailable: 101%, unhealthyPodEvictionPolicy: Other, selector: {matchLabels: {a b: c}}}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: a}
spec: {selector: {matchExpressions: [{key: pdb.kubernetes.io/deprecated-v1beta1-empty-selector-match, operator: DoesNotExist}]}}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: a}
spec: {minAvailable: -1}
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata: {name: system-other}
preemptionPolicy: Other
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata: {name: high}
value: 1000000001
preemptionPolicy: ''
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata: {name: a}
value: 1
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata: {name: a}
value: 2
preemptionPolicy: Never
---
apiVersion: node.k8s.io/v1
kind: RuntimeClass
metadata: {name: invalid}
overhead: {podFixed: {cpu: -1, other: 1}}
scheduling: {nodeSelector: {a b: c}, tolerations: [{key: a, operator: Other}, {key: a, operator: Other}]}
---
apiVersion: node.k8s.io/v1
kind: RuntimeClass
metadata: {name: a}
handler: a
scheduling: {nodeSelector: {beta.kubernetes.io/os: linux}}
---
apiVersion: node.k8s.io/v1
kind: RuntimeClass
metadata: {name: a}
handler: a.b
---
apiVersion: coordination.k8s.io/v1
kind: Lease
metadata: {name: elected}
spec: {strategy: Other, preferredHolder: a}
---
apiVersion: coordination.k8s.io/v1
kind: Lease
metadata: {name: a}
---
apiVersion: coordination.k8s.io/v1
kind: Lease
metadata: {name: a}
spec: {leaseDurationSeconds: 0, leaseTransitions: -1}
