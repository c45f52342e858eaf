# Faults in affinity, tolerations, topology spread, DNS and the scalar fields of a pod spec.
apiVersion: v1
kind: Pod
metadata: {name: scalars}
spec:
  containers: [{name: c, image: x}]
  restartPolicy: Sometimes
  dnsPolicy: Own
  nodeSelector: {a b: c d}
  serviceAccount: A
  nodeName: A
  activeDeadlineSeconds: 0
  hostname: a.b
  subdomain: A
  priorityClassName: A
  runtimeClassName: ""
  preemptionPolicy: Always
  os: {name: plan9}
  readinessGates: [{conditionType: a b}]
  schedulingGates: [{name: a b}]
  hostAliases: [{ip: a, hostnames: [A]}, {ip: 010.0.0.1}]
  dnsConfig: {nameservers: [a, 1.1.1.1, "::ffff:1.2.3.4", "::1"], searches: [., _a.b., A], options: [{}]}
  tolerations:
  - {effect: Never, tolerationSeconds: 1}
  - {key: a b, value: c d}
  - {key: a, operator: Exists, value: b}
  - {key: a, operator: Gt, value: "1"}
  - {key: a, operator: Is}
---
apiVersion: v1
kind: Pod
metadata: {name: no-dns-config}
spec: {containers: [{name: c, image: x}], dnsPolicy: None}
---
apiVersion: v1
kind: Pod
metadata: {name: no-nameservers}
spec: {containers: [{name: c, image: x}], dnsPolicy: None, dnsConfig: {}, affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {}}}}
---
apiVersion: v1
kind: Pod
metadata: {name: hostname-override}
spec:
  containers: [{name: c, image: x}]
  hostnameOverride: Aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa
  setHostnameAsFQDN: true
  hostNetwork: true
---
apiVersion: v1
kind: Pod
metadata: {name: affinity, labels: {app: a}}
spec:
  containers: [{name: c, image: x}]
  affinity:
    nodeAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
        nodeSelectorTerms:
        - matchExpressions:
          - {key: a b, operator: In}
          - {key: a, operator: Exists, values: [a b]}
          - {key: a, operator: Gt}
          - {key: a, operator: Is}
          matchFields: [{key: a, operator: In}, {key: metadata.name, operator: Exists, values: [A]}]
      preferredDuringSchedulingIgnoredDuringExecution: [{weight: 0, preference: {matchExpressions: [{key: a, operator: In, values: [a b]}]}}]
    podAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
      - {topologyKey: "", namespaces: [A], matchLabelKeys: [a], namespaceSelector: {matchLabels: {a: b c}}}
    podAntiAffinity:
      preferredDuringSchedulingIgnoredDuringExecution:
      - weight: 101
        podAffinityTerm: {topologyKey: a, labelSelector: {matchLabels: {app: a}}, matchLabelKeys: [app, a b], mismatchLabelKeys: [app]}
  topologySpreadConstraints:
  - {maxSkew: 0, topologyKey: "", whenUnsatisfiable: Wait, minDomains: 0, nodeAffinityPolicy: A, nodeTaintsPolicy: B, matchLabelKeys: [a b]}
  - {maxSkew: 1, topologyKey: a, whenUnsatisfiable: DoNotSchedule, matchLabelKeys: [app], labelSelector: {matchLabels: {app: a b}}}
