# <nil>: FieldValueInvalid: Invalid value: "object": failed rule: self==oldSelf
# Found by `crdmatrix hunt`: seed 7001, case 322 (updates).
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: things.hunt.test}
spec:
  group: hunt.test
  names: {kind: Thing, plural: things}
  scope: Namespaced
  versions:
  - name: v1
    schema: {openAPIV3Schema: {type: object, x-kubernetes-validations: [{rule: "self==oldSelf"}]}}
    served: true
    storage: true
---
{apiVersion: hunt.test/v1, kind: Thing, metadata: {labels: {a: ""}, name: r0}}
---
{apiVersion: hunt.test/v1, kind: Thing, metadata: {name: r0}}
