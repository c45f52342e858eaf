# Apply configurations, JSON patches and reinvocation
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: widgets.example.com}
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Widget, plural: widgets}
  versions:
  - name: v1
    served: true
    storage: true
    schema: &schema
      openAPIV3Schema:
        type: object
        properties:
          spec: {type: object, required: [size], properties: {size: {type: integer}, tier: {type: string, default: low}}}
  - {name: v2, served: true, storage: false, schema: *schema}
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingAdmissionPolicy
metadata: {name: patch}
spec:
  matchConstraints:
    objectSelector: {matchLabels: {case: patch}}
    resourceRules: [{apiGroups: [''], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [configmaps]}]
  reinvocationPolicy: Never
  mutations:
  - patchType: JSONPatch
    jsonPatch:
      expression: >-
        [JSONPatch{op: 'add', path: '/data/' + jsonpatch.escapeKey('c'), value: 'd'},
        JSONPatch{op: 'copy', from: '/data/a', path: '/data/e'},
        JSONPatch{op: 'move', from: '/data/a', path: '/data/f'},
        JSONPatch{op: 'replace', path: '/data/absent', value: 'g'}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingAdmissionPolicyBinding
metadata: {name: patch}
spec: {policyName: patch}
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingAdmissionPolicy
metadata: {name: failed-test}
spec:
  matchConstraints:
    objectSelector: {matchLabels: {case: failed-test}}
    resourceRules: [{apiGroups: [''], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [configmaps]}]
  reinvocationPolicy: Never
  mutations:
  - patchType: JSONPatch
    jsonPatch:
      expression: >-
        [JSONPatch{op: 'test', path: '/data/a', value: 'other'},
        JSONPatch{op: 'remove', path: '/data/a'}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingAdmissionPolicyBinding
metadata: {name: failed-test}
spec: {policyName: failed-test}
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingAdmissionPolicy
metadata: {name: missing-path}
spec:
  matchConstraints:
    objectSelector: {matchLabels: {case: missing-path}}
    resourceRules: [{apiGroups: [''], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [configmaps]}]
  reinvocationPolicy: Never
  mutations:
  - patchType: JSONPatch
    jsonPatch:
      expression: >-
        [JSONPatch{op: 'add', path: '/binaryData/a', value: ''}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingAdmissionPolicyBinding
metadata: {name: missing-path}
spec: {policyName: missing-path}
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingAdmissionPolicy
metadata: {name: missing-key}
spec:
  matchConstraints:
    objectSelector: {matchLabels: {case: missing-key}}
    resourceRules: [{apiGroups: [''], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [configmaps]}]
  reinvocationPolicy: Never
  mutations:
  - patchType: JSONPatch
    jsonPatch:
      expression: >-
        [JSONPatch{op: 'remove', path: '/data/absent'}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingAdmissionPolicyBinding
metadata: {name: missing-key}
spec: {policyName: missing-key}
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingAdmissionPolicy
metadata: {name: unknown-field}
spec:
  matchConstraints:
    objectSelector: {matchLabels: {case: unknown-field}}
    resourceRules: [{apiGroups: [''], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [configmaps]}]
  reinvocationPolicy: Never
  mutations:
  - patchType: JSONPatch
    jsonPatch:
      expression: >-
        [JSONPatch{op: 'add', path: '/absent', value: 1}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingAdmissionPolicyBinding
metadata: {name: unknown-field}
spec: {policyName: unknown-field}
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingAdmissionPolicy
metadata: {name: wrong-type-name}
spec:
  matchConstraints:
    objectSelector: {matchLabels: {case: wrong-type-name}}
    resourceRules: [{apiGroups: [''], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [configmaps]}]
  reinvocationPolicy: Never
  mutations:
  - {patchType: ApplyConfiguration, applyConfiguration: {expression: "Object{metadata: Object.spec{}}"}}
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingAdmissionPolicyBinding
metadata: {name: wrong-type-name}
spec: {policyName: wrong-type-name}
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingAdmissionPolicy
metadata: {name: wrong-value}
spec:
  matchConstraints:
    objectSelector: {matchLabels: {case: wrong-value}}
    resourceRules: [{apiGroups: [''], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [configmaps]}]
  reinvocationPolicy: Never
  mutations:
  - {patchType: ApplyConfiguration, applyConfiguration: {expression: "Object{data: {'a': 1}}"}}
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingAdmissionPolicyBinding
metadata: {name: wrong-value}
spec: {policyName: wrong-value}
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingAdmissionPolicy
metadata: {name: reinvoked}
spec:
  matchConstraints:
    objectSelector: {matchLabels: {case: reinvoked}}
    resourceRules: [{apiGroups: [''], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [configmaps]}]
  reinvocationPolicy: IfNeeded
  mutations:
  - {patchType: ApplyConfiguration, applyConfiguration: {expression: "Object{data: {'a': object.data.a + '+'}}"}}
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingAdmissionPolicyBinding
metadata: {name: reinvoked}
spec: {policyName: reinvoked}
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingAdmissionPolicy
metadata: {name: sidecar}
spec:
  matchConstraints:
    objectSelector: {matchLabels: {case: sidecar}}
    resourceRules: [{apiGroups: [''], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [pods]}]
  reinvocationPolicy: Never
  mutations:
  - {patchType: ApplyConfiguration, applyConfiguration: {expression: "Object{spec: Object.spec{containers: [Object.spec.containers{name: 'b', image: 'b'}]}}"}}
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingAdmissionPolicyBinding
metadata: {name: sidecar}
spec: {policyName: sidecar}
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingAdmissionPolicy
metadata: {name: atomic}
spec:
  matchConstraints:
    objectSelector: {matchLabels: {case: atomic}}
    resourceRules: [{apiGroups: [''], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [pods]}]
  reinvocationPolicy: Never
  mutations:
  - {patchType: ApplyConfiguration, applyConfiguration: {expression: "Object{spec: Object.spec{tolerations: [Object.spec.tolerations{operator: 'Exists'}]}}"}}
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingAdmissionPolicyBinding
metadata: {name: atomic}
spec: {policyName: atomic}
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingAdmissionPolicy
metadata: {name: required}
spec:
  matchConstraints:
    objectSelector: {matchLabels: {case: required}}
    resourceRules: [{apiGroups: [example.com], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [widgets]}]
  reinvocationPolicy: Never
  mutations:
  - {patchType: ApplyConfiguration, applyConfiguration: {expression: "Object{spec: Object.spec{size: 3}}"}}
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingAdmissionPolicyBinding
metadata: {name: required}
spec: {policyName: required}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: patch, labels: {case: patch}}
data: {a: b}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: failed-test, labels: {case: failed-test}}
data: {a: b}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: missing-path, labels: {case: missing-path}}
data: {a: b}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: missing-key, labels: {case: missing-key}}
data: {a: b}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: unknown-field, labels: {case: unknown-field}}
data: {a: b}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: wrong-type-name, labels: {case: wrong-type-name}}
data: {a: b}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: wrong-value, labels: {case: wrong-value}}
data: {a: b}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: reinvoked, labels: {case: reinvoked}}
data: {a: b}
---
apiVersion: v1
kind: Pod
metadata: {name: sidecar, namespace: default, labels: {case: sidecar}}
spec:
  containers: [{name: a, image: a}]
---
apiVersion: v1
kind: Pod
metadata: {name: atomic, namespace: default, labels: {case: atomic}}
spec:
  containers: [{name: a, image: a}]
---
apiVersion: example.com/v1
kind: Widget
metadata: {name: required, labels: {case: required}}
spec: {}
