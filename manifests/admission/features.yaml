# Rows of the release table on which no other case depends.
apiVersion: v1
kind: Namespace
metadata: {name: features, labels: {pod-security.kubernetes.io/enforce: baseline}}
---
# PodSecurity131, PodSecurity132 and PodSecurity137
apiVersion: v1
kind: Pod
metadata: {name: allowed-values, namespace: features}
spec:
  securityContext:
    seLinuxOptions: {type: container_engine_t}
    sysctls: [{name: net.ipv4.tcp_rmem, value: "1"}, {name: net.ipv4.tcp_notsent_lowat, value: "1"}]
  containers: [{name: a, image: a}]
---
# PodSecurity135
apiVersion: v1
kind: Pod
metadata: {name: user-namespace, namespace: features}
spec: {hostUsers: false, containers: [{name: a, image: a, securityContext: {procMount: Unmasked}}]}
---
# StrictCostEnforcementForVAP: 121 searches in 10,000 characters exceed the limit at their strict cost.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: strict-cost}
spec:
  matchConstraints:
    resourceRules: [{operations: [CREATE], apiGroups: [""], apiVersions: [v1], resources: [configmaps], resourceNames: [strict-cost]}]
  variables:
  - {name: text, expression: "'aaaaaaaaaa'.replace('a', 'aaaaaaaaaa').replace('a', 'aaaaaaaaaa').replace('a', 'aaaaaaaaaa')"}
  - {name: items, expression: "[1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11]"}
  validations:
  - expression: variables.items.all(a, variables.items.all(b, variables.text.find('bbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbb') == ''))
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: strict-cost}
spec: {policyName: strict-cost, validationActions: [Deny]}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: strict-cost, namespace: features}}
