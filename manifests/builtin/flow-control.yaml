# FlowSchema and PriorityLevelConfiguration.
apiVersion: flowcontrol.apiserver.k8s.io/v1
kind: FlowSchema
metadata: {name: rules}
spec:
  matchingPrecedence: 1
  distinguisherMethod: {type: ByGroup}
  rules:
  - subjects: [{kind: User, group: {name: a}}, {kind: ServiceAccount, serviceAccount: {name: A}}]
    resourceRules: [{verbs: [post], apiGroups: ["*", a], namespaces: [A]}]
    nonResourceRules: [{verbs: ["*"], nonResourceURLs: [a, /a*, /a/*]}]
---
apiVersion: flowcontrol.apiserver.k8s.io/v1
kind: PriorityLevelConfiguration
metadata: {name: defaults}
spec: {type: Limited, limited: {limitResponse: {type: Queue, queuing: {}}}}
---
apiVersion: flowcontrol.apiserver.k8s.io/v1
kind: PriorityLevelConfiguration
metadata: {name: zero}
spec: {type: Limited, limited: {nominalConcurrencyShares: 0, limitResponse: {type: Reject}}}
---
apiVersion: flowcontrol.apiserver.k8s.io/v1beta3
kind: PriorityLevelConfiguration
metadata: {name: zero-beta}
spec: {type: Limited, limited: {nominalConcurrencyShares: 0, limitResponse: {type: Reject}}}
---
apiVersion: flowcontrol.apiserver.k8s.io/v1
kind: PriorityLevelConfiguration
metadata: {name: entropy}
spec: {type: Limited, exempt: {}, limited: {lendablePercent: 101, limitResponse: {type: Queue, queuing: {queues: 1024, handSize: 7}}}}
---
apiVersion: flowcontrol.apiserver.k8s.io/v1
kind: PriorityLevelConfiguration
metadata: {name: no-type}
spec: {}
