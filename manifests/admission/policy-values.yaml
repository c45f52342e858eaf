# The Go values behind the variables, which 1.37 passes to CEL by reflection
apiVersion: v1
kind: ConfigMap
metadata: {name: source, labels: {case: source}}
data: {a: b}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: comparisons}
spec:
  matchConstraints:
    objectSelector: {matchLabels: {case: comparisons}}
    resourceRules: [{apiGroups: [''], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [configmaps]}]
  validations:
  - expression: "object.data != 'a'"
  - expression: "object.metadata != 1"
  - expression: "dyn(request.userInfo.groups) != 'a'"
  - expression: "object.data == {'a': 'b'} && !(1 in dyn(request.userInfo.groups))"
  - expression: "!dyn(object.data)[?1].hasValue()"
  - expression: "!(1 in object.metadata)"
  - expression: "request.userInfo.groups[dyn(0u)] != ''"
  - expression: "object.data[dyn(object.metadata)] == ''"
  - expression: "object.data[dyn(request.userInfo.groups)] == ''"
  - expression: "dyn(request.kind) == dyn(request.requestKind) && dyn(request.kind) != dyn(request.resource)"
  - expression: "dyn(namespaceObject.metadata.labels) != []"
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: comparisons}
spec: {policyName: comparisons, validationActions: [Warn]}
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingAdmissionPolicy
metadata: {name: copy}
spec:
  matchConstraints:
    objectSelector: {matchLabels: {case: copy}}
    resourceRules: [{apiGroups: [''], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [configmaps]}]
  reinvocationPolicy: Never
  mutations:
  - patchType: JSONPatch
    jsonPatch: {expression: "[JSONPatch{op: 'add', path: '/metadata/annotations', value: object.data}]"}
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingAdmissionPolicyBinding
metadata: {name: copy}
spec: {policyName: copy}
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingAdmissionPolicy
metadata: {name: copy-after-condition}
spec:
  matchConstraints:
    objectSelector: {matchLabels: {case: copy-after-condition}}
    resourceRules: [{apiGroups: [''], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [configmaps]}]
  matchConditions: [{name: always, expression: 'true'}]
  reinvocationPolicy: Never
  mutations:
  - patchType: JSONPatch
    jsonPatch: {expression: "[JSONPatch{op: 'add', path: '/metadata/annotations', value: object.data}]"}
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingAdmissionPolicyBinding
metadata: {name: copy-after-condition}
spec: {policyName: copy-after-condition}
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingAdmissionPolicy
metadata: {name: copy-struct}
spec:
  matchConstraints:
    objectSelector: {matchLabels: {case: copy-struct}}
    resourceRules: [{apiGroups: [''], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [configmaps]}]
  reinvocationPolicy: Never
  mutations:
  - patchType: JSONPatch
    jsonPatch: {expression: "[JSONPatch{op: 'add', path: '/metadata/annotations', value: request.kind}]"}
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingAdmissionPolicyBinding
metadata: {name: copy-struct}
spec: {policyName: copy-struct}
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingAdmissionPolicy
metadata: {name: copy-param}
spec:
  matchConstraints:
    objectSelector: {matchLabels: {case: copy-param}}
    resourceRules: [{apiGroups: [''], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [configmaps]}]
  paramKind: {apiVersion: v1, kind: ConfigMap}
  reinvocationPolicy: Never
  mutations:
  - patchType: JSONPatch
    jsonPatch: {expression: "[JSONPatch{op: 'add', path: '/metadata/annotations', value: params.data}]"}
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingAdmissionPolicyBinding
metadata: {name: copy-param}
spec: {policyName: copy-param, paramRef: {name: source, parameterNotFoundAction: Deny}}
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingAdmissionPolicy
metadata: {name: param-kind}
spec:
  matchConstraints:
    objectSelector: {matchLabels: {case: param-kind}}
    resourceRules: [{apiGroups: [''], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [configmaps]}]
  paramKind: {apiVersion: v1, kind: ConfigMap}
  reinvocationPolicy: Never
  mutations:
  - patchType: JSONPatch
    jsonPatch: {expression: "[JSONPatch{op: 'add', path: '/metadata/annotations', value: {'has-kind': string(has(params.kind))}}]"}
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingAdmissionPolicyBinding
metadata: {name: param-kind}
spec: {policyName: param-kind, paramRef: {name: source, parameterNotFoundAction: Deny}}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: comparisons, labels: {case: comparisons}}
data: {a: b}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: copy, labels: {case: copy}}
data: {a: b}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: copy-after-condition, labels: {case: copy-after-condition}}
data: {a: b}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: copy-struct, labels: {case: copy-struct}}
data: {a: b}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: copy-param, labels: {case: copy-param}}
data: {a: b}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: param-kind, labels: {case: param-kind}}
data: {a: b}
