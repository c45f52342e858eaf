# Matching by namespace, name and equivalent version, and a policy that denies everything
apiVersion: v1
kind: Namespace
metadata: {name: selected, labels: {tier: high}}
---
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
kind: ValidatingAdmissionPolicy
metadata: {name: namespace}
spec:
  matchConstraints:
    objectSelector: {matchLabels: {case: namespace}}
    namespaceSelector: {matchLabels: {tier: high}}
    excludeResourceRules: [{apiGroups: [''], apiVersions: [v1], operations: ['*'], resources: [configmaps], resourceNames: [excluded]}]
    resourceRules: [{apiGroups: [''], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [configmaps]}]
  validations: [{expression: 'false'}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: namespace}
spec: {policyName: namespace, validationActions: [Deny]}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: equivalent}
spec:
  matchConstraints:
    objectSelector: {matchLabels: {case: equivalent}}
    resourceRules: [{apiGroups: [example.com], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [widgets]}]
  validations: [{expression: 'false', messageExpression: "object.apiVersion + ' ' + request.requestKind.version + ' ' + object.spec.tier"}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: equivalent}
spec: {policyName: equivalent, validationActions: [Deny]}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: exact}
spec:
  matchConstraints:
    objectSelector: {matchLabels: {case: exact}}
    matchPolicy: Exact
    resourceRules: [{apiGroups: [example.com], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [widgets]}]
  validations: [{expression: 'false'}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: exact}
spec: {policyName: exact, validationActions: [Deny]}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: denied, namespace: selected, labels: {case: namespace}}
data: {a: b}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: excluded, namespace: selected, labels: {case: namespace}}
data: {a: b}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: other-namespace, labels: {case: namespace}}
data: {a: b}
---
apiVersion: example.com/v2
kind: Widget
metadata: {name: equivalent, labels: {case: equivalent}}
spec: {size: 1}
---
apiVersion: example.com/v2
kind: Widget
metadata: {name: exact, labels: {case: exact}}
spec: {size: 1}
---
apiVersion: example.com/v1
kind: Widget
metadata: {name: updated, labels: {case: none}}
spec: {size: 1}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: everything}
spec:
  matchConstraints:
    resourceRules: [{apiGroups: ['*'], apiVersions: ['*'], operations: ['*'], resources: ['*/*']}]
  validations: [{expression: 'false'}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: everything}
spec: {policyName: everything, validationActions: [Deny]}
---
apiVersion: example.com/v1
kind: Widget
metadata: {name: updated, labels: {case: none}}
spec: {size: 2}
---
apiVersion: v1
kind: Namespace
metadata: {name: denied, labels: {}}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: in-denied-namespace, namespace: denied, labels: {case: none}}
data: {a: b}
---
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
