# Validation of policies and bindings themselves
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: empty}
spec: {failurePolicy: Never, paramKind: {apiVersion: a/b/c, kind: a_b}}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: expressions}
spec:
  matchConstraints:
    resourceRules: [{apiGroups: [''], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [configmaps]}]
  matchConditions: [{name: a, expression: 'variables.a == 1'}]
  variables: [{name: a, expression: '1'}, {name: in, expression: variables.later}, {name: later, expression: ' '}]
  validations:
  - {expression: "variables.a == 'a'", message: "a\nb", reason: Teapot}
  - {expression: object.a, messageExpression: "authorizer.path('/').check('get').reason()"}
  - {expression: 'params.a == request.absent', message: ' '}
  auditAnnotations: [{key: a b, valueExpression: '1'}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: newer-library}
spec:
  matchConstraints:
    resourceRules: [{apiGroups: [''], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [configmaps]}]
  validations: [{expression: "isCIDR(object.data.a) && object.data.all(key, value, key != value)"}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: empty}
spec: {}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: conflicts}
spec: {policyName: conflicts, validationActions: [Deny, Warn, Drop], paramRef: {name: a, selector: {}}}
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingAdmissionPolicy
metadata: {name: mutations}
spec:
  matchConstraints:
    resourceRules: [{apiGroups: [''], apiVersions: [v1], operations: [DELETE], resources: [configmaps]}]
  mutations:
  - {patchType: JSONPatch, applyConfiguration: {expression: 'Object{}'}}
  - {patchType: JSONPatch, jsonPatch: {expression: "JSONPatch{op: 'add'}"}}
  - {patchType: JSONPatch, jsonPatch: {expression: "[JSONPatch{op: 1}]"}}
  - {patchType: ApplyConfiguration, applyConfiguration: {expression: 'Object.spec{}'}}
