# Params by name, selector and namespace
apiVersion: v1
kind: ConfigMap
metadata: {name: one, labels: {case: limit}}
data: {limit: '1'}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: two, labels: {case: limit}}
data: {limit: '2'}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: by-name}
spec:
  matchConstraints:
    objectSelector: {matchLabels: {case: by-name}}
    resourceRules: [{apiGroups: [''], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [configmaps]}]
  paramKind: {apiVersion: v1, kind: ConfigMap}
  validations: [{expression: "size(object.data) <= int(params.data.limit)"}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: by-name}
spec: {policyName: by-name, validationActions: [Deny], paramRef: {name: two, parameterNotFoundAction: Deny}}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: by-selector}
spec:
  matchConstraints:
    objectSelector: {matchLabels: {case: by-selector}}
    resourceRules: [{apiGroups: [''], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [configmaps]}]
  paramKind: {apiVersion: v1, kind: ConfigMap}
  validations: [{expression: "size(object.data) <= int(params.data.limit)"}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: by-selector}
spec: {policyName: by-selector, validationActions: [Deny], paramRef: {namespace: default, selector: {matchLabels: {case: limit}}, parameterNotFoundAction: Deny}}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: optional}
spec:
  matchConstraints:
    objectSelector: {matchLabels: {case: optional}}
    resourceRules: [{apiGroups: [''], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [configmaps]}]
  paramKind: {apiVersion: v1, kind: ConfigMap}
  validations: [{expression: "size(object.data) <= int(params.data.limit)"}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: optional}
spec: {policyName: optional, validationActions: [Deny], paramRef: {name: absent, parameterNotFoundAction: Allow}}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: no-reference}
spec:
  matchConstraints:
    objectSelector: {matchLabels: {case: no-reference}}
    resourceRules: [{apiGroups: [''], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [configmaps]}]
  paramKind: {apiVersion: v1, kind: ConfigMap}
  validations: [{expression: "size(object.data) <= int(params.data.limit)"}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: no-reference}
spec: {policyName: no-reference, validationActions: [Deny]}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: unknown-kind}
spec:
  matchConstraints:
    objectSelector: {matchLabels: {case: unknown-kind}}
    resourceRules: [{apiGroups: [''], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [configmaps]}]
  paramKind: {apiVersion: absent.example.com/v1, kind: Absent}
  validations: [{expression: 'true'}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: unknown-kind}
spec: {policyName: unknown-kind, validationActions: [Deny]}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: by-name, labels: {case: by-name}}
data: {a: b, c: d}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: by-selector, labels: {case: by-selector}}
data: {a: b, c: d}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: optional, labels: {case: optional}}
data: {a: b, c: d}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: no-reference, labels: {case: no-reference}}
data: {a: b, c: d}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: unknown-kind, labels: {case: unknown-kind}}
data: {a: b, c: d}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: other-namespace, namespace: other, labels: {case: by-name}}
data: {a: b}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: two, labels: {case: limit}}
data: {limit: '0'}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: after-param-update, labels: {case: by-name}}
data: {a: b}
