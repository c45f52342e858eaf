# Evaluation of validating policies. Each selects its own objects, since the order of policies is random
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: message}
spec:
  matchConstraints:
    objectSelector: {matchLabels: {case: message}}
    resourceRules: [{apiGroups: [''], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [configmaps]}]
  validations:
  - {expression: "object.data.a != 'b'", messageExpression: "'a is ' + object.data.a", reason: Forbidden}
  - {expression: 'false', message: second}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: message}
spec: {policyName: message, validationActions: [Deny]}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: message-fallback}
spec:
  matchConstraints:
    objectSelector: {matchLabels: {case: message-fallback}}
    resourceRules: [{apiGroups: [''], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [configmaps]}]
  validations: [{expression: 'false', messageExpression: "'a' + object.data.absent", message: fallback}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: message-fallback}
spec: {policyName: message-fallback, validationActions: [Deny]}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: error}
spec:
  matchConstraints:
    objectSelector: {matchLabels: {case: error}}
    resourceRules: [{apiGroups: [''], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [configmaps]}]
  validations: [{expression: "oldObject.data.a == 'b'"}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: error}
spec: {policyName: error, validationActions: [Deny]}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: ignored}
spec:
  matchConstraints:
    objectSelector: {matchLabels: {case: ignored}}
    resourceRules: [{apiGroups: [''], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [configmaps]}]
  failurePolicy: Ignore
  validations: [{expression: "object.absent == 1"}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: ignored}
spec: {policyName: ignored, validationActions: [Deny]}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: variables}
spec:
  matchConstraints:
    objectSelector: {matchLabels: {case: variables}}
    resourceRules: [{apiGroups: [''], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [configmaps]}]
  variables:
  - {name: keys, expression: 'object.data.map(key, key)'}
  - {name: unused, expression: object.absent}
  - {name: broken, expression: 'variables.keys[7]'}
  validations: [{expression: 'size(variables.keys) == 1'}, {expression: "variables.broken == 'a'"}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: variables}
spec: {policyName: variables, validationActions: [Deny]}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: conditions}
spec:
  matchConstraints:
    objectSelector: {matchLabels: {case: conditions}}
    resourceRules: [{apiGroups: [''], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [configmaps]}]
  matchConditions: [{name: fails, expression: 'object.absent == 1'}, {name: decides, expression: "object.data.a == 'b'"}]
  validations: [{expression: 'true'}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: conditions}
spec: {policyName: conditions, validationActions: [Deny]}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: request}
spec:
  matchConstraints:
    objectSelector: {matchLabels: {case: request}}
    resourceRules: [{apiGroups: [''], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [configmaps]}]
  validations:
  - expression: 'false'
    messageExpression: >-
      [request.operation, request.namespace, request.name, request.resource.resource, request.userInfo.groups[0],
      namespaceObject.metadata.labels['kubernetes.io/metadata.name'], namespaceObject.status.phase,
      string(has(object.metadata.uid)), string(has(object.metadata.resourceVersion))].join(' ')
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: request}
spec: {policyName: request, validationActions: [Deny]}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: authorizer}
spec:
  matchConstraints:
    objectSelector: {matchLabels: {case: authorizer}}
    resourceRules: [{apiGroups: [''], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [configmaps]}]
  validations: [{expression: "!authorizer.requestResource.check('create').allowed() || !authorizer.path('/a').check('get').allowed()"}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: authorizer}
spec: {policyName: authorizer, validationActions: [Deny]}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: audit}
spec:
  matchConstraints:
    objectSelector: {matchLabels: {case: audit}}
    resourceRules: [{apiGroups: [''], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [configmaps]}]
  auditAnnotations: [{key: a, valueExpression: "string(object.absent)"}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: audit}
spec: {policyName: audit, validationActions: [Deny]}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: authorizer-cost}
spec:
  matchConstraints:
    objectSelector: {matchLabels: {case: strict-cost}}
    resourceRules: [{apiGroups: [''], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [configmaps]}]
  validations: [{expression: "[1, 2, 3].all(index, authorizer.group('').resource('pods').check('get').allowed())"}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: authorizer-cost}
spec: {policyName: authorizer-cost, validationActions: [Deny]}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: warning}
spec:
  matchConstraints:
    objectSelector: {matchLabels: {case: warning}}
    resourceRules: [{apiGroups: [''], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [configmaps]}]
  validations: [{expression: 'false'}, {expression: "1 > 2", message: second}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: warning}
spec: {policyName: warning, validationActions: [Warn, Audit]}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: update}
spec:
  matchConstraints:
    objectSelector: {matchLabels: {case: update}}
    resourceRules: [{apiGroups: [''], apiVersions: [v1], operations: [UPDATE], resources: [configmaps]}]
  validations: [{expression: "object.data.a == oldObject.data.a"}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: update}
spec: {policyName: update, validationActions: [Deny]}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: secret}
spec:
  matchConstraints:
    objectSelector: {matchLabels: {case: secret}}
    resourceRules: [{apiGroups: [''], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [secrets]}]
  validations: [{expression: "!has(object.stringData) && object.data.a == 'Yg=='"}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: secret}
spec: {policyName: secret, validationActions: [Deny]}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: unbound}
spec:
  matchConstraints:
    objectSelector: {matchLabels: {case: unbound}}
    resourceRules: [{apiGroups: [''], apiVersions: [v1], operations: [CREATE, UPDATE], resources: [configmaps]}]
  validations: [{expression: 'false'}]
---
apiVersion: v1
kind: ConfigMap
metadata: {name: message, labels: {case: message}}
data: {a: b}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: message-fallback, labels: {case: message-fallback}}
data: {a: b}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: error, labels: {case: error}}
data: {a: b}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: ignored, labels: {case: ignored}}
data: {a: b}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: variables, labels: {case: variables}}
data: {a: b}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: conditions, labels: {case: conditions}}
data: {a: b}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: request, labels: {case: request}}
data: {a: b}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: authorizer, labels: {case: authorizer}}
data: {a: b}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: audit, labels: {case: audit}}
data: {a: b}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: strict-cost, labels: {case: strict-cost}}
data: {a: b}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: condition-is-false, labels: {case: conditions}}
data: {a: c}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: warning, labels: {case: warning}}
data: {a: b}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: unbound, labels: {case: unbound}}
data: {a: b}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: update, labels: {case: update}}
data: {a: b}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: update, labels: {case: update}}
data: {a: c}
---
apiVersion: v1
kind: Secret
metadata: {name: secret, labels: {case: secret}}
stringData: {a: b}
