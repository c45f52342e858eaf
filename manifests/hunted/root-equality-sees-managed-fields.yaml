# <nil>: FieldValueInvalid: Invalid value: "object": failed rule: self==oldSelf
# Found by `crdmatrix hunt`: seed 10, case 34 (ratcheting).
apiVersion: hunt.test/v1
kind: Thing
metadata: {name: r6}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: things.hunt.test}
spec:
  group: hunt.test
  names: {kind: Thing, plural: things}
  scope: Namespaced
  versions:
  - name: v1
    schema:
      openAPIV3Schema:
        properties: {spec: {default: {}, x-kubernetes-preserve-unknown-fields: true}}
        type: object
        x-kubernetes-validations: [{rule: "self==oldSelf"}]
    served: true
    storage: true
---
apiVersion: hunt.test/v1
kind: Thing
metadata: {name: r6}
